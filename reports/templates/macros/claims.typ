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

<% macro _test(claim) -%>
<% set margin = claim.margin if claim.margin is none or "%" in claim.margin else claim.margin|float -%>
<% if claim.test == "rounds" %>Ours must round to the claimed value.
<%- elif claim.test == "within" and margin == 0 %>Ours must equal the claimed value.
<%- elif claim.test == "within" %>Ours must be within << margin >> of the claimed value.
<%- else %>Ours must be at <% if claim.test == "at_least" %>least<% else %>most<% endif %> the claimed value
<%- if margin %>, with a slack of << margin >><% endif %>.
<%- endif %> << claim.reason >>
<%- endmacro %>

<# The judgement that is worst for the claim decides, so that is the one to spell out. #>
<% macro _finding(result) -%>
<% set claim, worst = result.claim, result.deciding -%>
<% set ours, several = worst.measurement, result.judgements|length > 1 -%>
<< result.verdict|capitalize >>:
<% if several and result.verdict == "reproduced" %>even in the closest case<% if worst.model %> (<< worst.model >>)<% endif %>,
<% elif several and worst.model %>for << worst.model >>,
<% endif -%>
<% if ours.low == ours.high %>our value, << ours >>,<% else %>the 99.9% interval, << ours|interval >>,<% endif %>
<% if result.verdict == "reproduced" %>passes the test.
<% elif result.verdict == "refuted" %><% if ours.low == ours.high %>fails<% else %>wholly fails<% endif %> the test.
<% else %>does not settle the test either way.
<% endif -%>
<% if result.unexpected %>*We expected the opposite verdict.*<% endif %>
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
<% if cases > 1 %>In the least favourable of << cases >> cases<% if worst.model %> (<< worst.model >>)<% endif %>, claimed
<% elif worst.model %>For << worst.model >>, claimed
<% else %>Claimed
<% endif -%>
<< claimed(result.claim, worst) >>, ours << ours >>
<%- if ours.n %> at _n_~=~<< ours.n >><% endif %>
<%- if ours.replicates %>, from << ours.replicates|counted("sample") >><% endif %>
<%- if ours.undefined %> (<< ours.undefined >> undefined)<% endif %>.
<% if result.unexpected %>*We expected the opposite verdict.*<% endif %>
<%- endmacro %>

<% macro _box(id) -%>
<% set result = claims[id] %>
#claim-box(<< result.verdict|quoted >>, [<< anchor([id]) >><< claim_title(id) >>], << id|quoted >>)[
<< result.claim.statement >>
<% if result.judgements %><< caller(result) >>
#note[<< _test(result.claim) >>]
<% else %>
#note[This run lacks the study, a model or a setting that the claim is judged on.]
<% endif %>]
<% endmacro %>

<# A main claim. The caller, if there is one, typesets its printed form. #>
<% macro claim(id) -%>
<% set printed_form = caller() if caller is defined else none -%>
<% call(result) _box(id) %>
<% if printed_form %><< printed_form >><% endif %>

<< _results(result) >>

<< _finding(result) >>
<% endcall %>
<%- endmacro %>

<# Minor claims, each with the one result that decides it. #>
<% macro claim_list(ids) -%>
<% for id in ids %><% call(result) _box(id) %><< _summary(result) >><% endcall %><% endfor %>
<%- endmacro %>
