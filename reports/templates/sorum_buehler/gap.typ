<% set found = evidence.measurements %>
<% set shares = namespace(cramer=[], chapman=[]) %>
<% for cell in evidence.data.cells.values() %>
<% set _ = shares.cramer.append(cell.bound / cell.umvu) %>
<% set _ = shares.chapman.append(cell.chapman_robbins / cell.umvu) %>
<% endfor %>
=== The gap to the bound

In the paper's table, the Cramér–Rao bound is as little as
<< shares.cramer|min|percent >> of the UMVU variance. The paper states a sharper bound in Theorem 2, but
does not apply it. For this example it is
$ sup_h (Phi(c) - Phi(c - h))^2 / (e^(m h^2) - 1), $
and in no row is it below << shares.chapman|min|percent >> of the UMVU variance.
<% if shares.chapman|min > 0.98 %>So where the gap is wide, it is almost wholly slack in the Cramér–Rao inequality.<% endif %>
At $c = 0$ the two bounds coincide.

<% call figure("bounds", alt="The Chapman–Robbins and Cramér–Rao bounds as shares of the UMVU variance, against the distance c.") %>
<% if shares.chapman|min > 0.98 %>The Chapman–Robbins bound stays close to the UMVU variance where the Cramér–Rao bound falls away.<% else %>The two bounds, as shares of the UMVU variance.<% endif %>
The curves are exact, for $m = << evidence.data.curves.m >>$.
<% endcall %>

<% set caption %>
The two lower bounds beside the UMVU variance, exact and simulated.
<% endset %>
<% call(row) table("chapman-robbins", ["$m$", "$c$", "Cramér–Rao", "Chapman–Robbins", "Var $tilde(phi)$, exact", "Var $tilde(phi)$, simulated"], caption, left=0) %>
<% for key, cell in evidence.data.cells.items() %>
<< row(cell.m, cell.c|string, cell.bound|fixed(6), cell.chapman_robbins|fixed(6), cell.umvu|fixed(6), found[key ~ ".var_umvu"]) >>
<% endfor %>
<% endcall %>
