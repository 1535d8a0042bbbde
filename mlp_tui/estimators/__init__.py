"""The engine as scikit-learn estimators: for arrays of numbers, and for raw tables."""

from importlib.util import find_spec

if find_spec("sklearn") is None:
    raise ImportError("The estimators need scikit-learn: pip install scikit-learn")
