<% include "sorum_buehler/bounds.typ" %>

<% include "sorum_buehler/rao_blackwell.typ" %>

<% include "sorum_buehler/example1.typ" %>

<% include "sorum_buehler/example2.typ" %>
