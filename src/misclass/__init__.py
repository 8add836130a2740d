"""The Bayes rule for a two-part mixture, and estimators of a rule's error rate."""

import lazy_loader

# The names in __init__.pyi load on first use: SciPy takes a second to import, which
# `misclass --help` and a workflow with nothing to do must not pay.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
