# In every reduction, no `dim`, None and [] all mean every dimension.

- name: sum
  aliases: [reduce_sum]
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False, *, DataType dtype=None) => ReduceSum"
  method: true
  grad:
    input: SumGrad(grad, input.shape, dim, keepdim)
  sbp: reduce
  doc: |
    The sum along `dim`. Integers and bools give int64. With `dtype`, each element is converted
    to it first.

    >>> flow.sum(flow.tensor([[1, 5], [4, 2]]), dim=0)
    tensor([5, 7])

- name: amax
  aliases: [reduce_max]
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False) => ReduceMax"
  method: true
  grad:
    input: ExtremumGrad(grad, input, result, dim, keepdim)
  sbp: reduce
  doc: |
    The largest value along `dim`. A NaN wins.

    >>> flow.amax(flow.tensor([[1, 5], [4, 2]]), dim=1)
    tensor([5, 4])

- name: amin
  aliases: [reduce_min]
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False) => ReduceMin"
  method: true
  grad:
    input: ExtremumGrad(grad, input, result, dim, keepdim)
  sbp: reduce
  doc: |
    The smallest value along `dim`. A NaN wins.

    >>> flow.amin(flow.tensor([[1, 5], [4, 2]]), dim=1, keepdim=True)
    tensor([[1],
            [2]])

- name: max
  signature:
    - "Tensor (Tensor input) => MaxOfAll"
    - "(Tensor values, Tensor indices) (Tensor input, Int32List[1]? dim, Bool keepdim=False) => MaxAlong"
    - "Tensor (Tensor input, Tensor other) => MaxOfTwo"
  method: true
  grad:
    - composite
    - input: PickedGrad(grad[0], input.shape, result[1], dim, keepdim)
    - composite
  sbp:
    - composite
    - reduce
    - composite
  doc: |
    The largest element; or `(values, indices)` along `dim`; or `maximum(input, other)`. A NaN
    wins. An index is that of the first occurrence, and is row-major over the reduced dimensions in
    ascending order.

    >>> values, indices = flow.max(flow.tensor([[1, 5], [4, 4]]), dim=1)
    >>> values, indices
    (tensor([5, 4]), tensor([1, 0]))

- name: min
  signature:
    - "Tensor (Tensor input) => MinOfAll"
    - "(Tensor values, Tensor indices) (Tensor input, Int32List[1]? dim, Bool keepdim=False) => MinAlong"
    - "Tensor (Tensor input, Tensor other) => MinOfTwo"
  method: true
  grad:
    - composite
    - input: PickedGrad(grad[0], input.shape, result[1], dim, keepdim)
    - composite
  sbp:
    - composite
    - reduce
    - composite
  doc: |
    The smallest element; or `(values, indices)` along `dim`; or `minimum(input, other)`. NaNs and
    indices are as in `max`.

    >>> flow.min(flow.tensor([[3, 5], [1, 4]]), dim=[0, 1]).indices
    tensor(2)

- name: argmax
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False) => ArgMax"
  method: true
  grad: none
  sbp: reduce
  doc: |
    The indices that `max` gives.

    >>> flow.argmax(flow.tensor([[False, True], [True, True]]))
    tensor(1)

- name: argmin
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False) => ArgMin"
  method: true
  grad: none
  sbp: reduce
  doc: The indices that `min` gives.

- name: aminmax
  signature: "(Tensor min, Tensor max) (Tensor input, Int32List[1] dim=None, Bool keepdim=False) => ReduceMinAndMax"
  method: true
  grad:
    input: >-
      ExtremumGrad(grad[0], input, result[0], dim, keepdim)
      + ExtremumGrad(grad[1], input, result[1], dim, keepdim)
  sbp: reduce
  doc: |
    `amin` and `amax`, in one pass.

- name: nansum
  aliases: [reduce_nansum]
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False, *, DataType dtype=None) => ReduceNanSum"
  method: true
  grad:
    input: Where(IsNan(input), 0, SumGrad(grad, input.shape, dim, keepdim))
  sbp: reduce
  doc: |
    `sum`, with each NaN counted as 0.

- name: prod
  aliases: [reduce_prod]
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False, *, DataType dtype=None) => ReduceProd"
  method: true
  grad:
    input: ProdGrad(grad, input, dim, keepdim)
  sbp: reduce
  doc: |
    The product along `dim`. Dtypes are as in `sum`. A real product overflows only if its result does.

    >>> flow.prod(flow.tensor([2.0**100, 2.0**-100] * 50))
    tensor(1.)

- name: any
  aliases: [reduce_any]
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False) => ReduceAny"
  method: true
  grad: none
  sbp: reduce
  doc: Whether any element along `dim` is nonzero. The result is bool, or uint8 for uint8.

- name: all
  aliases: [reduce_all]
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False) => ReduceAll"
  method: true
  grad: none
  sbp: reduce
  doc: Whether every element along `dim` is nonzero. The result is bool, or uint8 for uint8.

- name: count_nonzero
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False) => CountNonzero"
  method: true
  grad: none
  sbp: reduce
  doc: |
    How many elements along `dim` are nonzero. A NaN is.

    >>> flow.count_nonzero(flow.tensor([0.0, -0.0, 3.0]))
    tensor(1)
