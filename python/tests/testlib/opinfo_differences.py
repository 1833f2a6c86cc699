"""The failures on PyTorch's samples that docs/reference/differences.md explains."""

DIFFERENCES = [
    # Missing features.
    r"^normal.number_mean .*keyword argument 'layout'",
    r"^(logaddexp|logcumsumexp|sinc) complex128: (this op is not defined|expected a floating)",
    r"^nn.functional.(conv|avg_pool)\w+ int64: .*floating-point",
    r"^nn.functional.(rms_norm|silu.complex) complex128: expected a floating",
    r"^nn.functional.batch_norm \w+: input must have at least 2 dimensions",
    # PyTorch rounds after each dimension.
    r"^nn.functional.interpolate.bi\w+ uint8: Tensor-likes are not equal",
    # A number in place of a tensor.
    r" error: no error, .*(input=2,|args=\(2\))",
    # A fraction for an integer result, or a number that the dtype cannot hold.
    r"^(arange|linspace|logspace)\S* u?int\d+: .*(\d\.\d|Tensor\[)",
    r"^(addmv|addbmm|baddbmm) u?int\d+: beta must be an integer",
    r"^(arange|full_like|scalar_tensor) uint8: value -\d+ cannot be converted",
    r"^(einsum|sum_to_size) (uint8|bool): dtype",
    r"^(div.trunc_rounding|fmod|remainder) bfloat16: Tensor-likes",
    r"^roll error: no error, where PyTorch says 'Dimension specified as 0'",
    # PyTorch is wrong.
    r"^(trapz|trapezoid|cumulative_trapezoid) uint8: .* not close",
    r"^(as_strided_scatter|cholesky_inverse|cholesky_solve) \w+: gradient",
    r"^linalg.cholesky complex128: gradient",
    r"^cov \w+: .* not close.*'aweights': 'Tensor",
    r"^histc bfloat16: .* not close",
    # An `out` that overlaps an input, or has a wider dtype.
    r" error: no error, .*(unsupported operation|single memory location).*'out'",
    r" error: no error, .*(out tensor to have|type Complex).*'out'",
    # Our sorts are stable, where PyTorch may give equal elements in any order.
    r"^argsort (bfloat16|u?int\d+|bool): Tensor-likes are not equal",
]
