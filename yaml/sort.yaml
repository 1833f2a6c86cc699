- name: sort
  signature: "(Tensor values, Tensor indices) (Tensor input, Int32 dim=-1, Bool descending=False, *, Bool stable=None) => Sort"
  method: true
  grad:
    input: ScatterInPlace(ZerosOf(input.spec), dim, result[1], grad[0])
  sbp: along(dim)
  doc: |
    The elements in order along `dim`, and where each came from. Equal elements keep their order,
    whatever `stable` says. A NaN is larger than any number.

    >>> flow.tensor([2, 1, 2]).sort(descending=True).indices
    tensor([0, 2, 1])

- name: argsort
  signature: "Tensor (Tensor input, Int32 dim=-1, Bool descending=False, *, Bool stable=None) => ArgSort"
  method: true
  grad: none
  sbp: along(dim)
  doc: The indices of `sort`.

- name: topk
  signature: "(Tensor values, Tensor indices) (Tensor input, Int64 k, Int32 dim=-1, Bool largest=True, Bool sorted=True) => TopK"
  method: true
  grad:
    input: ScatterInPlace(ZerosOf(input.spec), dim, result[1], grad[0])
  sbp: along(dim)
  doc: The first `k` of what `sort` gives with `descending=largest`, whatever `sorted` says.
