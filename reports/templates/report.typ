#import "theme/layout.typ": *
#show: article.with(
  "Two papers on misclassification, put to the test",
  "A replication of Shapiro (1974) and Sorum and Buehler (1968)",
)

#title()

<< section("article/outcome.typ") >>

#new-page
#outline(depth: 2)
#new-page

<< section("article/method.typ") >>

<< section("article/shapiro.typ") >>
<< section("theory/exact_rule.typ", "theory") >>
<< section("shapiro/main.typ", "shapiro") >>
<< section("theory/main.typ", "theory") >>
<< section("unknown/main.typ", "unknown") >>

<< section("article/sorum_buehler.typ") >>
<< section("sorum_buehler/main.typ", "sorum_buehler") >>
<< section("sorum_buehler/table1.typ", "table1") >>

<% if "practice" in studies or "sorum_buehler" in studies %>
= Beyond the papers <beyond>

Both papers prove what is best in theory. The studies here ask what someone with a real sample
should do. They test our own statements, not the authors'.

<< section("practice/main.typ", "practice") >>
<< section("sorum_buehler/beyond.typ", "sorum_buehler") >>
<% endif %>

<< section("article/limits.typ") >>

#show: appendices
<< section("article/appendices.typ") >>
