"""The Bayes rule for scores that only a labelled reference turns into log ratios."""
