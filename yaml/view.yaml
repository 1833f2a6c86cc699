- name: reshape
  signature: "Tensor (Tensor input, Shape... shape) => Reshape"
  method: true
  views: input
  grad:
    input: Reshape(grad, input.shape)
  sbp: reshape(shape)
  doc: |
    The same elements in another shape, of which one size may be -1. It is a view where the strides
    allow one, and otherwise a copy.

    >>> flow.arange(4).reshape(2, -1)
    tensor([[0, 1],
            [2, 3]])

- name: view
  signature:
    - "Tensor (Tensor input, Shape... size) => View"
    - "Tensor (Tensor input, DataType dtype) => ViewAsDType"
  function: false
  method: true
  views: input
  grad:
    - input: Reshape(grad, input.shape)
    - none
  sbp:
    - view(size)
    - view_as_dtype(dtype)
  doc: |
    Like `reshape`, but fails where that would copy. With a dtype, the same bytes as that dtype.

    >>> flow.ones(1).view(flow.int32)
    tensor([1065353216], dtype=oneflow.int32)

- name: permute
  signature: "Tensor (Tensor input, Int32List... dims) => Permute"
  method: true
  views: input
  grad:
    input: PermuteGrad(grad, dims)
  sbp: permute(dims)
  doc: A view whose dimensions are `dims` of the input, in that order.

- name: transpose
  signature: "Tensor (Tensor input, Int32 dim0, Int32 dim1) => Transpose"
  method: true
  views: input
  grad:
    input: Transpose(grad, dim0, dim1)
  sbp: transpose(dim0, dim1)
  doc: A view with two dimensions swapped.

- name: T
  signature: "Tensor (Tensor input) => ReverseDims"
  function: false
  attribute: true
  views: input
  grad:
    input: ReverseDims(grad)
  sbp: reverse
  doc: A view with the dimensions in reverse order.

- name: expand
  signature: "Tensor (Tensor input, Shape... size) => Expand"
  method: true
  views: input
  grad:
    input: grad
  sbp: expand(size)
  doc: |
    A view that repeats dimensions of size 1, and may add new ones in front. A size of -1 keeps its
    dimension.

    >>> flow.tensor([1, 2]).expand(2, -1)
    tensor([[1, 2],
            [1, 2]])

- name: squeeze
  signature: "Tensor (Tensor input, Int32List... dim=None) => Squeeze"
  method: true
  views: input
  grad:
    input: Reshape(grad, input.shape)
  sbp: squeeze(dim)
  doc: |
    A view without the dimensions of size 1: all of them, or those among `dim`.

- name: unsqueeze
  signature: "Tensor (Tensor input, Int32 dim) => Unsqueeze"
  method: true
  views: input
  grad:
    input: Squeeze(grad, [dim])
  sbp: unsqueeze(dim)
  doc: A view with a new dimension of size 1 at `dim`.

- name: narrow
  signature: "Tensor (Tensor input, Int32 dim, Int64 start, Int64 length) => Narrow"
  method: true
  views: input
  grad:
    input: NarrowGrad(grad, input.spec, dim, start, length)
  sbp: slicing(dim)
  doc: |
    A view of `length` steps along `dim`, from `start` on. A negative `start` counts from the end.

    >>> flow.arange(5).narrow(0, -3, 2)
    tensor([2, 3])

- name: select
  signature: "Tensor (Tensor input, Int32 dim, Int64 index) => Select"
  method: true
  views: input
  grad: composite
  doc: A view of one slice along `dim`, without that dimension.

- name: flatten
  signature: "Tensor (Tensor input, Int32 start_dim=0, Int32 end_dim=-1) => Flatten"
  method: true
  views: input
  grad: composite
  doc: |
    `reshape`, with the dimensions from `start_dim` to `end_dim` as one.

- name: movedim
  aliases: [moveaxis]
  signature: "Tensor (Tensor input, Int32List[1] source, Int32List[1] destination) => MoveDim"
  method: true
  views: input
  grad: composite
  doc: |
    A view with each dimension in `source` at its place in `destination`. The others keep their
    order.

    >>> flow.empty(2, 3, 4).movedim(0, -1).shape
    oneflow.Size([3, 4, 2])

- name: t
  signature: "Tensor (Tensor input) => TransposeMatrix"
  method: true
  views: input
  grad: composite
  doc: |
    `T`, for a tensor of at most two dimensions.

- name: broadcast_to
  signature: "Tensor (Tensor input, Shape... size) => BroadcastTo"
  method: true
  views: input
  grad: composite
  doc: The same as `expand`.

- name: expand_as
  signature: "Tensor (Tensor input, Tensor other) => ExpandAs"
  function: false
  method: true
  views: input
  grad: composite
  doc: |
    `expand(other.shape)`.

- name: view_as
  signature: "Tensor (Tensor input, Tensor other) => ViewAs"
  function: false
  method: true
  views: input
  grad: composite
  doc: |
    `view(other.shape)`.

- name: reshape_as
  signature: "Tensor (Tensor input, Tensor other) => ReshapeAs"
  function: false
  method: true
  views: input
  grad: composite
  doc: |
    `reshape(other.shape)`.

- name: diagonal
  signature: "Tensor (Tensor input, Int64 offset=0, Int32 dim1=0, Int32 dim2=1) => Diagonal"
  method: true
  views: input
  grad:
    input: DiagonalGrad(grad, input.spec, offset, dim1, dim2)
  sbp: diagonal(dim1, dim2)
  doc: |
    A view of a diagonal of `dim1` and `dim2`, as the last dimension. `offset` counts up from the
    main one.

- name: real
  signature: "Tensor (Tensor input) => RealPart"
  attribute: true
  views: input
  grad:
    input: grad
  sbp: linear
  doc: A view of the real parts; a real tensor itself.

- name: imag
  signature: "Tensor (Tensor input) => ImaginaryPart"
  attribute: true
  views: input
  grad:
    input: grad * 1j
  sbp: linear
  doc: A view of the imaginary parts of a complex tensor.
