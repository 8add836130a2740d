"""The steps that the workflow calls: studies, verdicts, figures and the report."""
