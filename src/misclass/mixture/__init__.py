"""Shapiro (1974): classifying a sample from the mixture θG + (1-θ)H."""
