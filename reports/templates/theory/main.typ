<% include "theory/exact_rule.typ" %>

<% include "theory/spacings.typ" %>

<% include "theory/newton.typ" %>
