= What we could not test <untestable>

A reproduced claim held for the models and sample sizes that we tried, and may fail for others. One
model that meets a theorem's conditions is enough to refute it, provided that the sample is large
enough for the limit to show; that is why each correction also has a derivation.
<% if findings.untestable %>
No computation can test the following statements, so they have no verdict.

<% for paper, ids in by_paper(findings.untestable|map(attribute="id")).items() %>
#lead-in[<< paper >>]

<% for item in findings.untestable if item.id in ids -%>
- _<< item.place|prose >>: << item.statement|prose >>_ << item.reason|prose >>
<% endfor %>
<% endfor %>
<% endif %>

#heading(numbering: none)[References] <references>

Shapiro, C. P. (1974). Bayesian classification: asymptotic results. _The Annals of Statistics._

Sorum, M. and Buehler, R. J. (1968). _Some conditional estimation problems with applications to
estimating the probability of misclassification._ Technical Report 112, University of Minnesota.

Other works that we name are those that the two papers cite, unless a section says otherwise.
