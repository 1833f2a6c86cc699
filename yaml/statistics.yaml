# These take floating-point and complex inputs.

- name: mean
  aliases: [reduce_mean]
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False, *, DataType dtype=None) => ReduceMean"
  method: true
  grad:
    input: MeanGrad(grad, input.shape, dim, keepdim)
  sbp: reduce
  doc: |
    The mean along `dim`; NaN for no elements. An integer input needs a floating-point `dtype`.

    >>> flow.mean(flow.tensor([[1, 2], [4, 4]]), dim=1, dtype=flow.float32)
    tensor([1.5000, 4.0000])

- name: nanmean
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False, *, DataType dtype=None) => ReduceNanMean"
  method: true
  grad:
    input: NanMeanGrad(grad, input, dim, keepdim)
  sbp: reduce
  doc: The mean of the elements that are not NaN.

- name: var
  signature:
    - "Tensor (Tensor input, Int32List[1] dim=None, Bool unbiased=True, Bool keepdim=False) => Var"
    - "Tensor (Tensor input, Int32List[1] dim=None, *, Double? correction, Bool keepdim=False) => VarCorrected"
    - "Tensor (Tensor input, Bool unbiased, /) => VarOfAll"
  method: true
  grad:
    - composite
    - input: VarGrad(grad, input, dim, correction, keepdim)
    - composite
  sbp: reduce
  doc: |
    The sum of squared distances from the mean, over `max(count - correction, 0)`. The correction
    is 1, or 0 if not `unbiased`. A complex input gives a real result.

    >>> flow.var(flow.tensor([1.0, 3.0]), correction=0)
    tensor(1.)

- name: std
  signature:
    - "Tensor (Tensor input, Int32List[1] dim=None, Bool unbiased=True, Bool keepdim=False) => Std"
    - "Tensor (Tensor input, Int32List[1] dim=None, *, Double? correction, Bool keepdim=False) => StdCorrected"
    - "Tensor (Tensor input, Bool unbiased, /) => StdOfAll"
  method: true
  grad:
    - composite
    - input: StdGrad(grad, input, result, dim, correction, keepdim)
    - composite
  sbp: reduce
  doc: The square root of `var`.

- name: var_mean
  signature:
    - "(Tensor, Tensor) (Tensor input, Int32List[1] dim=None, Bool unbiased=True, Bool keepdim=False) => VarMean"
    - "(Tensor, Tensor) (Tensor input, Int32List[1] dim=None, *, Double? correction, Bool keepdim=False) => VarMeanCorrected"
    - "(Tensor, Tensor) (Tensor input, Bool unbiased, /) => VarMeanOfAll"
  grad:
    - composite
    - input: >-
        VarGrad(grad[0], input, dim, correction, keepdim)
        + MeanGrad(grad[1], input.shape, dim, keepdim)
    - composite
  sbp: reduce
  doc: |
    `var` and `mean`, in one pass. The mean is NaN if an element is infinite.

- name: std_mean
  signature:
    - "(Tensor, Tensor) (Tensor input, Int32List[1] dim=None, Bool unbiased=True, Bool keepdim=False) => StdMean"
    - "(Tensor, Tensor) (Tensor input, Int32List[1] dim=None, *, Double? correction, Bool keepdim=False) => StdMeanCorrected"
    - "(Tensor, Tensor) (Tensor input, Bool unbiased, /) => StdMeanOfAll"
  grad:
    - composite
    - input: >-
        StdGrad(grad[0], input, result[0], dim, correction, keepdim)
        + MeanGrad(grad[1], input.shape, dim, keepdim)
    - composite
  sbp: reduce
  doc: |
    `std` and `mean`, in one pass. The mean is NaN if an element is infinite.

- name: norm
  signature:
    - "Tensor (Tensor input, Double p=None, Int32List[1] dim=None, Bool keepdim=False, DataType dtype=None) => Norm"
    - "Tensor (Tensor input, String p, Int32List[1] dim=None, Bool keepdim=False, DataType dtype=None) => NamedNorm"
  method: true
  grad: composite
  doc: |
    `sum(abs(x) ** p) ** (1 / p)` along `dim`. None and 'fro' mean 2. The order 0 counts the nonzero
    elements, and the infinities give the largest and the smallest magnitude. It overflows only if
    its result does. `flow.linalg.vector_norm(x, ord=2, dim=None, keepdim=False, *, dtype=None)` is
    the same.

    >>> flow.norm(flow.tensor([3e30, 4e30]))
    tensor(5.0000e+30)

- name: vector_norm
  module: linalg
  signature: "Tensor (Tensor x, Double ord=2, Int32List[1] dim=None, Bool keepdim=False, *, DataType dtype=None) => VectorNorm"
  grad:
    x: NormGrad(grad, x, result, ord, dim, keepdim)
  sbp: reduce
  doc: The norm of order `ord` along `dim`. See `flow.norm`.
