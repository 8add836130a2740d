"""Section 7 of Shapiro (1974): the Bayes rule when the components are unknown."""
