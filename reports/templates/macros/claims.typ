<# Claims, with their results and verdicts in words. #>

<# Where links to these claims land. #>
<% macro anchor(ids) -%>
<% for id in ids if first_showing(id) %>#anchor(<< ("claim-" ~ id.replace(".", "-"))|quoted >>);<% endfor %>
<%- endmacro %>

<% macro claim_link(id, text) -%>
#link-to(<< ("claim-" ~ id.replace(".", "-"))|quoted >>)[<< text >>];
<%- endmacro %>

<% macro verdict(id) -%>
<% set word %>#badge(<< claims[id].verdict|quoted >>)<% endset -%>
<< claim_link(id, word) >>
<%- endmacro %>

<% macro claim_title(id) -%>
<% set place = claims[id].claim.place -%>
<< place >><% if ".corrected" in id and "correct" not in place|lower %>, corrected<% endif %>
<%- endmacro %>

<% macro claimed(claim, judgement) -%>
<% if claim.test == "at_least" %>≥~<% elif claim.test == "at_most" %>≤~<% endif -%>
<% if claim.test == "rounds" %><< claim.printed >><% else %><< judgement.printed >><% endif %>
<%- endmacro %>

<% macro _margin(claim) -%>
<< claim.margin if "%" in claim.margin else claim.margin|float >>
<%- endmacro %>

<# The claimed value, with the margin that it is allowed. #>
<% macro _target(claim, judgement) -%>
<% if claim.test == "rounds" %>must round to << claim.printed >>
<%- elif claim.test == "within" %>must be within << _margin(claim) >> of << judgement.printed >>
<%- else %>must be at <% if claim.test == "at_least" %>least<% else %>most<% endif %> << judgement.printed >>
<%- if claim.margin %> (with a slack of << _margin(claim) >>)<% endif %>
<%- endif %>
<%- endmacro %>

<# Many claims share a reason. It is given once, and linked to after that. #>
<% macro _reason(claim) -%>
<% set first = reasons.setdefault(claim.reason, claim.id) -%>
<% if first == claim.id %><< claim.reason >>
<%- elif claim.reason %><< claim_link(first, "Why this test.") >>
<%- endif %>
<%- endmacro %>

<# The judgement that is worst for the claim decides, so that is the one to spell out. #>
<% macro _finding(result) -%>
<% set worst = result.deciding -%>
<% set ours, several = worst.measurement, result.judgements|length > 1 -%>
<< result.verdict|capitalize >>.
<% if several %>In the least favourable case<% if worst.model %> (<< worst.model >>)<% endif %> the<% else %>The<% endif %>
value << _target(result.claim, worst) >>,
<% if result.verdict == "reproduced" %>and<% else %>but<% endif %>
<% if ours.low == ours.high %>ours is << ours >>.<% else %>our 99.9% interval is << ours|interval >>
<%- if result.verdict == "inconclusive" %>, which does not settle it<% endif %>.<% endif %>
<%- endmacro %>

<# A column that would be empty, or the same in every row, is left out. #>
<% macro _results(result) -%>
<% set judgements = result.judgements -%>
<% set ours = judgements|map(attribute="measurement")|list -%>
<% set by_model, by_name = result.claim.models, result.claim.measurement|length > 1 -%>
<% set sizes, samples = ours|selectattr("n")|list, ours|selectattr("replicates")|list -%>
<% set undefined = ours|selectattr("undefined")|list -%>
<% set mixed = judgements|map(attribute="verdict")|unique|list|length > 1 -%>
#data-table(
  (<% if by_model %>[Model], <% endif %><% if by_name %>[Quantity], <% endif %>[Claimed], [Ours],
    <% if sizes %>[_n_], <% endif %><% if samples %>[Samples], <% endif %>
    <% if undefined %>[Undefined], <% endif %><% if mixed %>[Verdict], <% endif %>),
  (<% for each in judgements %><% set m = each.measurement %>(
    <% if by_model %>[<< each.model >>], <% endif %><% if by_name %>code(<< each.name|quoted >>), <% endif %>
    [<< claimed(result.claim, each) >>], [<< m >>],
    <% if sizes %>[<< m.n or "" >>], <% endif %><% if samples %>[<< m.replicates or "" >>], <% endif %>
    <% if undefined %>[<< m.undefined >>], <% endif %><% if mixed %>badge(<< each.verdict|quoted >>), <% endif %>
  ), <% endfor %>),
  text-columns: 0<% if by_model %> + 1<% endif %><% if by_name %> + 1<% endif %>,
)
<%- endmacro %>

<% macro _summary(result) -%>
<% set worst, cases = result.deciding, result.judgements|length -%>
<% set ours = worst.measurement -%>
The value << _target(result.claim, worst) >>, <% if result.verdict == "refuted" %>but<% else %>and<% endif %> ours is << ours >>
<%- set details = [
  "n\u00a0=\u00a0" ~ "{:,}".format(ours.n) if ours.n,
  ours.replicates|counted("sample") if ours.replicates,
  "{:,} undefined".format(ours.undefined) if ours.undefined,
  worst.model,
  "least favourable of " ~ cases ~ " cases" if cases > 1,
]|select|list %>
<%- if details %> (<< details|join("; ") >>)<% endif %>.
<%- endmacro %>

<% macro _box(id) -%>
<% set result = claims[id] %>
#claim-box(<< result.verdict|quoted >>, [<< anchor([id]) >><< claim_title(id) >>], << id|quoted >>)[
<< result.claim.statement >>
<% if result.judgements %><< caller(result)|trim >>
<% if result.unexpected %>*We expected the opposite verdict.*<% endif %>
#aside[<< _reason(result.claim) >>]
<% else %>#aside[This run lacks the study, a model or a setting that the claim is judged on.]
<% endif %>#parbreak()]
<% endmacro %>

<# A main claim. The caller, if there is one, typesets its printed form. #>
<% macro claim(id) -%>
<% set printed_form = caller() if caller is defined else none -%>
<% call(result) _box(id) %>
<% if printed_form %><< printed_form >><% endif %>
#parbreak()
<< _results(result) >>

<< _finding(result) >>
<% endcall %>
<%- endmacro %>

<# Minor claims, each with the one result that decides it. #>
<% macro claim_list(ids) -%>
<% for id in ids if ran(id) %><% call(result) _box(id) %><< _summary(result) >><% endcall %><% endfor %>
<% for id in ids if not ran(id) -%>
<% if loop.first %>#note[Not run under this config: <% endif -%>
<< anchor([id]) >>#code(<< id|quoted >>)<% if loop.last %>.]<% else %>, <% endif %>
<%- endfor %>
<%- endmacro %>
