"""The approximations to the Bayes rule in sections 5 to 7, and their estimates of θ."""
