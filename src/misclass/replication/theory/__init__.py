"""Shapiro's statements that need no large study: the exact rule, spacings and Newton steps."""
