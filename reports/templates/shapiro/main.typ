<% from "shapiro/finding.typ" import finding %>
<# The models that meet the conditions of Theorems 3 to 5, which most tables are limited to. #>
<% set regular = evidence.items()|selectattr("1.data.limits.regular")|list %>
<% set atoms = evidence.items()|selectattr("1.data.limits.atom")|list %>
<% include "shapiro/design.typ" %>
<% include "shapiro/limit.typ" %>
<% include "shapiro/normality.typ" %>
<% include "shapiro/expansion.typ" %>
<% include "shapiro/newton.typ" %>
<% include "shapiro/plugin.typ" %>
<% include "shapiro/proofs.typ" %>
