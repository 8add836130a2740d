"""Section 7's Bayes rule when the two components are unknown too."""
