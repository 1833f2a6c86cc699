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
