"""Beyond the paper: which rule to use at which n, and when the limits become usable."""
