"""What xarray expects at NumPy's path."""

from oneflow.array_api.lib import stride_tricks as stride_tricks
