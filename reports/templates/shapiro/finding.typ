<# A sentence that says in which of the models the caller's clause holds, from `data.shows`. #>
<% macro finding(key, cases) -%>
<% set names = [] -%>
<% for name, e in cases if key in e.data.shows %><% set _ = names.append("“" ~ name ~ "”") %><% endfor -%>
<% if not names %>This run does not show that
<%- elif names|length == cases|length > 1 %>In every model shown,
<%- else %>In << names|series >>,
<%- endif %> << caller()|trim >>.
<%- endmacro %>
