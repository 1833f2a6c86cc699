"""The calls of samples.py, made with another library that has PyTorch's names."""

import operator

import oneflow as flow

_METHODS = {"_getitem": "__getitem__", "_setitem": "__setitem__", "_nonzero": "nonzero"}


def _function(library, op):
    if op.name in _METHODS:
        return getattr(library.Tensor, _METHODS[op.name])
    if op.attribute:
        return operator.attrgetter(op.name)
    if op.method:
        return getattr(library.Tensor, op.name)
    return operator.attrgetter(op.prefix + op.name)(library)


def bind(library, sample, tensors):
    """The sample as a function of no arguments. An op that writes does so to a copy."""

    def own(value):
        if isinstance(value, str) and value == "channels_last":
            return library.channels_last
        return (
            getattr(library, str(value).split(".")[1]) if isinstance(value, flow.dtype) else value
        )

    positional, keywords = sample.bind(tensors)
    positional, keywords = [*map(own, positional)], {k: own(v) for k, v in keywords.items()}
    if sample.op.name in ("broadcast_tensors", "block_diag", "cartesian_prod"):
        positional = positional[0]
    if sample.op.name == "aminmax":  # PyTorch takes these only by keyword.
        keywords |= dict(zip(("dim", "keepdim"), positional[1:], strict=False))
        del positional[1:]
    takes_number_first = not isinstance(positional[0], library.Tensor) and sample.op.method
    function = (
        getattr(library, sample.op.name) if takes_number_first else _function(library, sample.op)
    )

    def call():
        first = positional[0].clone() if sample.op.mutates else positional[0]
        result = function(first, *positional[1:], **keywords)
        if sample.op.mutates:
            return (first,)
        return tuple(result) if isinstance(result, tuple | list) else (result,)

    return call
