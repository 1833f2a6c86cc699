"""The named tuples that ops return, each under the name of its op."""

from oneflow._C import _return_types

globals().update(_return_types)
