<% set results = claims.values()|list -%>
<% set wrong = results|selectattr("verdict", "eq", "refuted")|list -%>
<% set errors = wrong|selectattr("claim.error")|list -%>
<% set surprises = results|selectattr("unexpected")|list -%>
<% set corrections = results|selectattr("claim.id", "in", matching("*.corrected"))|selectattr("judgements")|list -%>
<% set upheld = corrections|selectattr("verdict", "eq", "reproduced")|list -%>

A replication of Shapiro (1974), on labelling a sample from a mixture of two populations, and of
Sorum and Buehler (1968), on estimating how often a classification rule errs.

#heading(numbering: none)[Outcome] <outcome>

Of << results|length|counted("claim") >>, *<< counts["reproduced"] >>
<% if counts["reproduced"] == 1 %>was<% else %>were<% endif %> reproduced and << counts["refuted"] >> refuted*
<%- if counts["inconclusive"] or counts["not run"] %>, with << counts["inconclusive"] >> inconclusive and
<< counts["not run"] >> not run<% else %>, and none was inconclusive<% endif %>.
The claims are the papers' theorems, formulas and table cells, our corrections to them, and a few
statements of our own.
<% if corrections %>Of the << corrections|length|counted("correction") >> tested,
<% if upheld|length == corrections|length %>every one was<% else %><< upheld|length >> could be<% endif %> reproduced.
<% endif -%>
<% if errors %>These are the errors found, each linked to its evidence.<% elif not wrong %>This run found no error.<% endif %>

<% for paper, prefixes in [("Shapiro (1974)", ["shapiro"]), ("Sorum and Buehler (1968)", ["sorum_buehler", "table1"]), ("Elsewhere", none)] -%>
<% for result in errors if (result.claim.id.split(".")[0] in prefixes if prefixes else result.claim.id.split(".")[0] not in ["shapiro", "sorum_buehler", "table1"]) -%>
<% if loop.first %>
#strong[<< paper >>]

<% endif -%>
- << claim_link(result.claim.id, result.claim.place) >>. << result.claim.error >>
<% endfor %>
<%- endfor %>

<% set others = wrong|rejectattr("claim.error")|rejectattr("unexpected")|list -%>
<% if others %>Also refuted<% if errors %>, as consequences or further cases<% endif %>:
<% for result in others %><< claim_link(result.claim.id, claim_title(result.claim.id)) >><% if not loop.last %>\; <% endif %><% endfor %>.
<% endif %>

<% if surprises %>*This run fails its own check*, since these verdicts are the opposite of those that we expected:

<% for result in surprises -%>
- << claim_link(result.claim.id, claim_title(result.claim.id)) >> was << result.verdict >>. << result.claim.statement >>
<% endfor %>
<% endif %>

We judge machine transcriptions of the papers, so an error may be the transcription's and not the
authors' (@transcription). Every result and verdict in this report is computed when it is built.
