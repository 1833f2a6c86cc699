- name: logsumexp
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False) => LogSumExp"
  method: true
  grad:
    input: LogSumExpGrad(grad, input, dim, keepdim)
  sbp: reduce
  doc: |
    `log(sum(exp(x)))` along `dim`, without overflow. Integers give float32.

    >>> flow.logsumexp(flow.tensor([-4, 500]), 0)
    tensor(500.)

- name: softmax
  signature: "Tensor (Tensor input, Int32List[1] dim, DataType dtype=None) => Softmax"
  method: true
  grad:
    input: SoftmaxGrad(grad, result, dim)
  sbp: along(dim)
  doc: |
    `exp(x) / sum(exp(x))` along `dim`. With `dtype`, the input is converted first. On the CPU, a
    term below the smallest normal float32 (float64, for float64) counts as 0.

    >>> flow.softmax(flow.tensor([0.0, 0.0, -np.inf]), dim=0)
    tensor([0.5000, 0.5000, 0.0000])

- name: log_softmax
  signature: "Tensor (Tensor input, Int32List[1] dim, DataType dtype=None) => LogSoftmax"
  method: true
  grad:
    input: LogSoftmaxGrad(grad, result, dim)
  sbp: along(dim)
  doc: |
    `x - logsumexp(x)` along `dim`, without losing the digits of a small difference.
