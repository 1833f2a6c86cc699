- name: cumsum
  signature: "Tensor (Tensor input, Int32 dim, *, DataType dtype=None) => CumSum"
  method: true
  grad:
    input: Flip(CumSum(Flip(grad, [dim]), dim), [dim])
  sbp: along(dim)
  doc: |
    Returns the cumulative sum of the elements of `input` along `dim`.

    Element `i` of the result is the sum of elements 0 through `i`. The running sum is kept in
    64-bit precision, and each output element is rounded to the result's dtype only once. An integer
    sum that overflows wraps around.
  parameters: &scan_parameters
    input: The input tensor.
    dim: The dimension to accumulate along.
    dtype: >-
      The dtype of the result. Each element is converted to it first. By default integers and bools
      become int64, and other dtypes are kept.
  returns: &scan_result >-
    A new tensor with the shape of `input`. Its dtype is `dtype` if that is given, int64 for an
    integer or bool input, and the dtype of `input` otherwise.
  raises: &scan_errors
    IndexError: "`dim` is out of range."
  example: |
    >>> flow.cumsum(flow.tensor([1, 2, 3]), dim=0)
    tensor([1, 3, 6])

- name: cumprod
  signature: "Tensor (Tensor input, Int32 dim, *, DataType dtype=None) => CumProd"
  method: true
  grad:
    input: CumProdGrad(grad, input, dim)
  fused_grad:
    input: FusedCumProdGrad(grad, input, dim)
  sbp: along(dim)
  doc: |
    Returns the cumulative product of the elements of `input` along `dim`.

    Element `i` of the result is the product of elements 0 through `i`. The running product is kept
    in 64-bit precision, and each output element is rounded to the result's dtype only once. An
    integer product that overflows wraps around.
  parameters: *scan_parameters
  returns: *scan_result
  raises: *scan_errors
  example: |
    >>> flow.cumprod(flow.tensor([1, 2, 3, 4]), dim=0)
    tensor([ 1,  2,  6, 24])

- name: cummax
  signature: "(Tensor values, Tensor indices) (Tensor input, Int32 dim) => CumMax"
  method: true
  grad:
    input: ScatterAdd(NewZeros(grad[0], input.shape), dim, result[1], grad[0])
  sbp: along(dim)
  doc: |
    Returns the largest element so far along `dim`, and its index.

    A NaN wins over any number, and the later of two equal elements wins.
  parameters:
    input: The input tensor.
    dim: The dimension to scan along.
  returns: >-
    A named tuple `(values, indices)` of tensors with the shape of `input`. The indices are int64.
  raises:
    IndexError: "`dim` is out of range."
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.cummax(flow.tensor([2, 1, 3]), 0).values
    tensor([2, 2, 3])

- name: cummin
  signature: "(Tensor values, Tensor indices) (Tensor input, Int32 dim) => CumMin"
  method: true
  grad:
    input: ScatterAdd(NewZeros(grad[0], input.shape), dim, result[1], grad[0])
  sbp: along(dim)
  doc: |
    Returns the smallest element so far along `dim`, and its index.

    A NaN wins over any number, and the later of two equal elements wins.
  parameters:
    input: The input tensor.
    dim: The dimension to scan along.
  returns: >-
    A named tuple `(values, indices)` of tensors with the shape of `input`. The indices are int64.
  raises:
    IndexError: "`dim` is out of range."
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.cummin(flow.tensor([2, 1, 3]), 0).values
    tensor([2, 1, 1])

- name: logcumsumexp
  signature: "Tensor (Tensor input, Int32 dim) => LogCumSumExp"
  method: true
  grad:
    input: LogCumSumExpGrad(grad, input, dim)
  sbp: along(dim)
  doc: |
    Returns `log(cumsum(exp(input), dim))`, without overflow on the way.

    It computes in float64, and rounds each result once.
  parameters:
    input: A floating-point tensor.
    dim: The dimension to scan along.
  returns: A tensor like `input`.
  raises:
    IndexError: "`dim` is out of range."
    NotImplementedError: "`input` holds integers or is complex."
  example: |
    >>> flow.logcumsumexp(flow.tensor([1000.0, 1000.0]), 0)
    tensor([1000.0000, 1000.6932])
