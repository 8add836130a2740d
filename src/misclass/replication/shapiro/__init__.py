"""Shapiro's statements that are judged on samples from each model of the config."""
