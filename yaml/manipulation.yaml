- name: cat
  aliases: [concat, concatenate]
  signature: "Tensor (TensorTuple tensors, Int32 dim=0) => Cat"
  grad:
    tensors: CatGrad(grad, tensors.spec, dim)
  sbp: slicing(dim)
  doc: |
    The tensors one after another along `dim`, in their common dtype. An empty vector goes with any
    shape.

    >>> flow.cat([flow.arange(2), flow.ones(1)])
    tensor([0., 1., 1.])

- name: stack
  signature: "Tensor (TensorTuple tensors, Int32 dim=0) => Stack"
  grad: composite
  doc: Tensors of one shape, along a new dimension.

- name: flip
  signature: "Tensor (Tensor input, Int32List... dims) => Flip"
  method: true
  grad:
    input: Flip(grad, dims)
  sbp: along(dims)
  doc: |
    A copy with the order reversed along `dims`. For a view, slice with a step of -1.

    >>> flow.flip(flow.arange(3), 0)
    tensor([2, 1, 0])

- name: repeat
  signature: "Tensor (Tensor input, Shape... repeats) => Repeat"
  method: true
  grad:
    input: RepeatGrad(grad, input.shape, repeats)
  doc: |
    Copies of the tensor, `repeats` of them along each dimension. It may add dimensions in front.

- name: diag
  signature: "Tensor (Tensor input, Int64 diagonal=0) => Diag"
  method: true
  grad:
    input: DiagGrad(grad, input.spec, diagonal)
  doc: A matrix with a vector on `diagonal`, or a copy of that diagonal of a matrix.
