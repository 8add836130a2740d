<% include "theory/spacings.typ" %>

<% include "theory/newton.typ" %>
