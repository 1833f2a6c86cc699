- name: cumsum
  signature: "Tensor (Tensor input, Int32 dim, *, DataType dtype=None) => CumSum"
  method: true
  grad:
    input: Flip(CumSum(Flip(grad, [dim]), dim), [dim])
  sbp: along(dim)
  doc: |
    The running sums along `dim`, kept in 64 bits and rounded once. Dtypes are as in `sum`.

    >>> flow.cumsum(flow.tensor([1, 2, 3]), 0)
    tensor([1, 3, 6])

- name: cumprod
  signature: "Tensor (Tensor input, Int32 dim, *, DataType dtype=None) => CumProd"
  method: true
  grad:
    input: CumProdGrad(grad, input, dim)
  sbp: along(dim)
  doc: The running products along `dim`, kept in 64 bits and rounded once. Dtypes are as in `sum`.
