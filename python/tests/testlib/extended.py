"""Ops in NumPy's extended precision, as the reference for float64.

Each is analytic, so its derivative is the imaginary part of its value at a point that is moved by a
tiny imaginary step. That has no cancellation, unlike a finite difference.
"""

import numpy as np

IS_WIDER = np.finfo(np.longdouble).maxexp > 4 * np.finfo(np.float64).maxexp
_STEP = np.longdouble(2) ** -4000


def _axes(dim):
    return tuple(dim) if isinstance(dim, list) else dim


def _reduction(function):
    def reduce(input=None, dim=None, keepdim=False, x=None, **options):
        values = x if input is None else input
        result = function(values, _axes(dim), **options)
        return result if keepdim else result.squeeze(_axes(dim))

    return reduce


def _sum(x, axis):
    return x.sum(axis, keepdims=True)


def _mean(x, axis):
    return x.mean(axis, keepdims=True)


def _centered(x, axis):
    distances = x - _mean(x, axis)
    return distances - _mean(distances, axis)


def _variance(x, axis, correction=1):
    total = _sum(_centered(x, axis) * _centered(x, axis), axis)
    return total / (x.size / total.size - correction)


def _logsumexp(x, axis):
    peak = x.real.max(axis, keepdims=True)
    return peak + np.log(_sum(np.exp(x - peak), axis))


def _log_softmax(input, dim):
    shifted = input - input.real.max(_axes(dim), keepdims=True)
    return shifted - _logsumexp(shifted, _axes(dim))


def _layer_norm(input, normalized_shape, weight=1, bias=0):
    axis = tuple(range(-len(normalized_shape), 0))
    return _centered(input, axis) / np.sqrt(_variance(input, axis, 0) + 1e-5) * weight + bias


def _pow(input, exponent):
    if isinstance(exponent, int):
        return np.prod([input**0, *[input] * exponent], 0)
    return np.exp(exponent * np.log(np.clongdouble(input)))


# By functor. The arguments are those of samples.py, by name.
FUNCTIONS = {
    "Add": lambda input, other, alpha=1: input + alpha * other,
    "Sub": lambda input, other, alpha=1: input - alpha * other,
    "Mul": lambda input, other: input * other,
    "Div": lambda input, other: input / other,
    "Pow": _pow,
    "Square": lambda input: input * input,
    "Sqrt": lambda input: np.sqrt(input),
    "Rsqrt": lambda input: 1 / np.sqrt(input),
    "Reciprocal": lambda input: 1 / input,
    "Exp": lambda input: np.exp(input),
    "Log": lambda input: np.log(input),
    "Log2": lambda input: np.log(input) / np.log(np.longdouble(2)),
    "Sin": lambda input: np.sin(input),
    "Cos": lambda input: np.cos(input),
    "Tanh": lambda input: np.tanh(input),
    "Sigmoid": lambda input: 1 / (1 + np.exp(-input)),
    "ReduceSum": _reduction(_sum),
    "ReduceMean": _reduction(_mean),
    "ReduceProd": _reduction(lambda x, axis: x.prod(axis, keepdims=True)),
    "Var": _reduction(_variance),
    "Std": _reduction(lambda x, axis: np.sqrt(_variance(x, axis))),
    "VectorNorm": _reduction(lambda x, axis: np.sqrt(_sum(x * x, axis))),
    "LogSumExp": _reduction(_logsumexp),
    "Softmax": lambda input, dim: np.exp(_log_softmax(input, dim)),
    "LogSoftmax": _log_softmax,
    "CumSum": lambda input, dim: input.cumsum(dim),
    "CumProd": lambda input, dim: input.cumprod(dim),
    "MatMul": lambda input, other: input @ other,
    "LayerNorm": _layer_norm,
    "MseLoss": lambda input, target: ((input - target) * (input - target)).mean(),
}


def value_and_gradients(function, arrays, upstream):
    """`function` takes the arrays. `upstream` makes the gradient of its result from a shape."""
    arrays = [array.astype(np.clongdouble) for array in arrays]
    value = np.asarray(function(arrays)).real
    weights, gradients = upstream(value.shape).astype(np.longdouble), []
    for array in arrays:
        gradients.append(np.zeros(array.shape, np.longdouble))
        for place in np.ndindex(array.shape):
            array.imag[place] = _STEP
            gradients[-1][place] = (np.asarray(function(arrays)).imag / _STEP * weights).sum()
            array.imag[place] = 0
    return [value], gradients
