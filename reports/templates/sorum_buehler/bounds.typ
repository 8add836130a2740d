== Two lower bounds on the variance <sorum-buehler-bounds>

Theorems 1 and 2 apply two classical inequalities to $g_theta$, the density of the data given $R$.
We compare each bound with the exact variances of estimators that are known to be conditionally
unbiased. Nothing in this section is simulated.

The bound of Theorem 1 is
$ "Var"(hat(phi) | R) >= (partial phi \/ partial theta)^2 / (E[(partial log g_theta \/ partial theta)^2 | R]). $

<< claim_list(["sorum_buehler.theorem1", "sorum_buehler.theorem1.coordinates"]) >>

Theorem 2 replaces the derivative in $theta$ by a finite step $h$, and is offered as free of
regularity conditions. We try it on a family whose support changes with $theta$. For
$abs(theta) <= 1$, let
$ g_theta (y) = cases(
  (1 - theta^2 \/ 10) (1 + theta (2 y - 1)) & "on" (0, 1),
  theta^2 \/ 10 & "on" (1, 2).
) $
The estimator that is 10 when $y > 1$, and 0 otherwise, is unbiased for $phi = theta^2$. We compute
its variance and the bound at $theta = 0$, with $R$ constant.

<% call claim("sorum_buehler.theorem2") %>
$ "Var" hat(phi) >= sup_h (phi(theta + h) - phi(theta))^2 / (E_theta [(g_(theta + h) \/ g_theta)^2] - 1) $
<% endcall %>

<% call derivation("Why the supports must be nested") %>
Let $L = g_(theta + h) \/ g_theta$. The bound is the Cauchy–Schwarz inequality for $hat(phi)$ and
$L$, and it rests on
$ E_theta [hat(phi) L] = phi(theta + h), quad E_theta [L] = 1. $
Both expectations run over the support of $g_theta$ only, so they lose whatever mass $g_(theta + h)$
puts elsewhere. In the example, $y > 1$ is impossible at $theta = 0$, so the estimator is constant.
Yet $h = 1$ gives $E[L^2] = 0.9^2 dot 4 \/ 3 = 1.08$, and so a bound of $1 \/ 0.08 = 12.5$.
The supremum must be restricted to steps for which the support of $g_(theta + h)$ lies
within that of $g_theta$.
<% endcall %>

<< claim_list(["sorum_buehler.theorem2.corrected"]) >>

Normal densities all have the same support, so the paper's own examples meet the condition.
