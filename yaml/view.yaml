- name: reshape
  signature: "Tensor (Tensor input, Shape... shape) => Reshape"
  method: true
  views: input
  grad:
    input: Reshape(grad, input.shape)
  sbp: reshape(shape)
  doc: |
    Returns a tensor with the same elements, in row-major order, but a different shape.

    The result shares the memory of `input` if its strides allow that, as they always do for a
    contiguous tensor. Otherwise it is a copy. A split global tensor that is not contiguous is
    always copied. To be sure of getting a view, use `Tensor.view`.
  parameters:
    input: The tensor to reshape.
    shape: &new_shape >-
      The new shape, as separate ints or as one sequence. One size may be -1, and is then inferred
      from the number of elements.
  returns: A view or a copy with the given shape and the dtype of `input`.
  raises:
    RuntimeError: >-
      The shape has a different number of elements, a size is less than -1, or a -1 is repeated or
      cannot be inferred because another size is 0.
  example: |
    >>> flow.arange(6).reshape(2, -1)
    tensor([[0, 1, 2],
            [3, 4, 5]])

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
    Returns a view of the tensor's memory with a different shape, or as a different dtype.

    With a shape, the elements keep their row-major order. The call never copies, so it fails if
    the strides do not allow the shape, as is common after a transpose. Use `reshape` to copy in
    that case.

    With a dtype, the bytes are reinterpreted and not converted, and gradients do not flow
    through the result. If the element size differs, the size of the last dimension is scaled to
    match.
  parameters:
    input: &self The tensor on which the method is called.
    size: *new_shape
    dtype: The dtype to read the bytes as.
  returns: A view that shares the tensor's memory.
  raises:
    RuntimeError: >-
      The shape is invalid, has a different number of elements, or would need a copy. For a dtype
      with another element size, the tensor is 0-d, its last dimension does not have stride 1, or
      its last size or other strides are not a whole number of the new elements.
    ValueError: The tensor's address is not aligned for `dtype`.
  example: |
    >>> x = flow.zeros(4)
    >>> x.view(2, 2)[1] = 5
    >>> x
    tensor([0., 0., 5., 5.])
    >>> flow.ones(1).view(flow.int32)  # The bits of 1.0, which are 0x3F800000.
    tensor([1065353216], dtype=oneflow.int32)

- name: permute
  signature: "Tensor (Tensor input, Int32List... dims) => Permute"
  method: true
  views: input
  grad:
    input: PermuteGrad(grad, dims)
  sbp: permute(dims)
  doc: Returns a view of the tensor with its dimensions reordered.
  parameters:
    input: The tensor whose dimensions are reordered.
    dims: >-
      The new order, as separate ints or as one sequence: dimension `i` of the result is dimension
      `dims[i]` of `input`. Negative values count from the end.
  returns: A view that shares the memory of `input`, with its sizes in the order `dims`.
  raises:
    IndexError: &bad_dims A dimension is out of range.
    RuntimeError: >-
      `dims` does not name every dimension exactly once.
  example: |
    >>> flow.zeros(2, 3, 4).permute(2, 0, 1).shape
    oneflow.Size([4, 2, 3])

- name: transpose
  aliases: [swapdims]
  signature: "Tensor (Tensor input, Int32 dim0, Int32 dim1) => Transpose"
  method: true
  views: input
  grad:
    input: Transpose(grad, dim0, dim1)
  sbp: transpose(dim0, dim1)
  doc: Returns a view of the tensor with two dimensions swapped.
  parameters:
    input: The tensor to transpose.
    dim0: The first dimension to swap. A negative value counts from the end.
    dim1: The second dimension to swap. A negative value counts from the end.
  returns: A view that shares the memory of `input`, with the sizes of `dim0` and `dim1` exchanged.
  raises:
    IndexError: *bad_dims
  example: |
    >>> flow.arange(6).view(2, 3).transpose(0, 1)
    tensor([[0, 3],
            [1, 4],
            [2, 5]])

- name: T
  signature: "Tensor (Tensor input) => ReverseDims"
  function: false
  attribute: true
  views: input
  grad:
    input: ReverseDims(grad)
  sbp: reverse
  doc: |
    Returns a view of the tensor with all its dimensions in reverse order.

    For a matrix, this is the transpose. To transpose each matrix of a batch, use
    `transpose(-2, -1)`.
  parameters:
    input: The tensor whose attribute is read.
  returns: A view that shares the tensor's memory, with the shape reversed.
  example: |
    >>> flow.tensor([[1, 2], [3, 4]]).T
    tensor([[1, 3],
            [2, 4]])
    >>> flow.zeros(2, 3, 4).T.shape
    oneflow.Size([4, 3, 2])

- name: expand
  signature: "Tensor (Tensor input, Shape... size) => Expand"
  method: true
  views: input
  grad:
    input: grad
  sbp: expand(size)
  doc: |
    Returns a view of the tensor in which dimensions of size 1 are repeated to a larger size.

    No data is copied: the repeated elements share one memory location. In-place writes to such
    a view are refused, so `clone` it first.
  parameters: &expand
    input: The tensor to broadcast.
    size: >-
      The shape of the result, as separate ints or as one sequence. It may add dimensions in front.
      A size of -1 keeps the size of an existing dimension.
  returns: &expanded A view of shape `size` that shares the memory of `input`.
  raises: &bad_expand
    RuntimeError: >-
      `size` has fewer dimensions than `input`, changes a dimension whose size is not 1, or has a
      negative size other than -1 for an existing dimension.
  example: |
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
  doc: Returns a view of the tensor with dimensions of size 1 removed.
  parameters:
    input: The tensor to squeeze.
    dim: >-
      The dimensions to remove, as separate ints or as one sequence. Those whose size is not 1 are
      kept, and negative values count from the end. The default, None, removes all dimensions of
      size 1.
  returns: A view that shares the memory of `input`, without the removed dimensions.
  raises:
    IndexError: *bad_dims
    RuntimeError: A dimension appears more than once.
  example: |
    >>> x = flow.zeros(1, 3, 1)
    >>> x.squeeze().shape, x.squeeze(0).shape
    (oneflow.Size([3]), oneflow.Size([3, 1]))

- name: unsqueeze
  signature: "Tensor (Tensor input, Int32 dim) => Unsqueeze"
  method: true
  views: input
  grad:
    input: Squeeze(grad, [dim])
  sbp: unsqueeze(dim)
  doc: Returns a view of the tensor with a new dimension of size 1 inserted.
  parameters:
    input: The tensor to add a dimension to.
    dim: >-
      The position of the new dimension in the result, from `-input.ndim - 1` to `input.ndim`. A
      negative value counts from the end, so -1 appends a dimension.
  returns: A view that shares the memory of `input`, with one more dimension.
  raises:
    IndexError: >-
      `dim` is out of range.
  example: |
    >>> x = flow.zeros(3)
    >>> x.unsqueeze(0).shape, x.unsqueeze(-1).shape
    (oneflow.Size([1, 3]), oneflow.Size([3, 1]))

- name: narrow
  signature: "Tensor (Tensor input, Int32 dim, Int64 start, Int64 length) => Narrow"
  method: true
  views: input
  grad:
    input: NarrowGrad(grad, input.spec, dim, start, length)
  sbp: narrow(dim, start, length)
  doc: |
    Returns a view of `length` consecutive slices of the tensor along a dimension.

    Unlike slicing with `start:stop`, a range that goes past the end is an error.
  parameters:
    input: The tensor to take the slices from.
    dim: The dimension to narrow. A negative value counts from the end.
    start: The index of the first slice. A negative value counts from the end.
    length: The number of slices.
  returns: A view that shares the memory of `input`, with size `length` along `dim`.
  raises:
    IndexError: >-
      `dim` or `start` is out of range.
    RuntimeError: >-
      `input` is 0-d, or `length` is negative or goes past the end of the dimension.
  example: |
    >>> x = flow.arange(5)
    >>> x.narrow(0, 1, 3), x.narrow(0, -3, 2)
    (tensor([1, 2, 3]), tensor([2, 3]))

- name: select
  signature: "Tensor (Tensor input, Int32 dim, Int64 index) => Select"
  method: true
  views: input
  grad: composite
  doc: |
    Returns a view of one slice of the tensor along a dimension, with that dimension removed.

    This is the same as indexing with an int: `x.select(1, i)` is `x[:, i]`.
  parameters:
    input: The tensor to take the slice from.
    dim: The dimension to index. A negative value counts from the end.
    index: The position along `dim`. A negative value counts from the end.
  returns: A view that shares the memory of `input`, with one dimension fewer.
  raises:
    IndexError: >-
      `dim` or `index` is out of range, or `input` is 0-d.
  example: |
    >>> flow.arange(6).view(2, 3).select(1, -1)
    tensor([2, 5])

- name: flatten
  signature: "Tensor (Tensor input, Int32 start_dim=0, Int32 end_dim=-1) => Flatten"
  method: true
  views: input
  grad: composite
  doc: |
    Merges the dimensions from `start_dim` through `end_dim` into one.

    The elements keep their row-major order. With the defaults the result is 1-D, even for a 0-d
    tensor.
  parameters:
    input: The tensor to flatten.
    start_dim: The first dimension to merge, by default 0. A negative value counts from the end.
    end_dim: >-
      The last dimension to merge, by default the tensor's last. A negative value counts from the
      end.
  returns: >-
    A view if the strides of `input` allow one, and otherwise a copy. If the range covers a single
    dimension, it is `input` itself.
  raises:
    IndexError: *bad_dims
    RuntimeError: >-
      `start_dim` comes after `end_dim`.
  example: |
    >>> flow.tensor([[1, 2], [3, 4]]).flatten()
    tensor([1, 2, 3, 4])
    >>> flow.zeros(2, 3, 4).flatten(1).shape
    oneflow.Size([2, 12])

- name: movedim
  aliases: [moveaxis]
  signature: "Tensor (Tensor input, Int32List[1] source, Int32List[1] destination) => MoveDim"
  method: true
  views: input
  grad: composite
  doc: |
    Returns a view of the tensor with some dimensions moved to new positions.

    The other dimensions keep their relative order.
  parameters:
    input: The tensor whose dimensions are moved.
    source: The dimension to move, or a sequence of them. Negative values count from the end.
    destination: >-
      The position in the result of each dimension in `source`. Negative values count from the end.
  returns: A view that shares the memory of `input`, with its sizes reordered.
  raises:
    IndexError: *bad_dims
    RuntimeError: >-
      `source` and `destination` have different lengths, or one of them repeats a dimension.
  example: |
    >>> flow.zeros(2, 3, 4).movedim(0, -1).shape
    oneflow.Size([3, 4, 2])

- name: t
  signature: "Tensor (Tensor input) => TransposeMatrix"
  method: true
  views: input
  grad: composite
  doc: Returns the transpose of a matrix, as a view.
  parameters:
    input: A tensor with at most two dimensions.
  returns: >-
    A view that shares the memory of `input`. Shape `(n, m)` becomes `(m, n)`, and a 0-d or 1-D
    tensor keeps its shape.
  raises:
    RuntimeError: >-
      `input` has more than two dimensions. Use `transpose` for such a tensor.
  example: |
    >>> flow.tensor([[1, 2], [3, 4]]).t()
    tensor([[1, 3],
            [2, 4]])

- name: broadcast_to
  signature: "Tensor (Tensor input, Shape... size) => BroadcastTo"
  method: true
  views: input
  grad: composite
  doc: |
    Returns a view of the tensor broadcast to the shape `size`.

    This is the same as `expand`. Dimensions of size 1 are repeated without copying, so the
    repeated elements share one memory location. In-place writes to such a view are refused, so
    `clone` it first.
  parameters: *expand
  returns: *expanded
  raises: *bad_expand
  example: |
    >>> flow.broadcast_to(flow.tensor([[1], [2]]), (2, 3))
    tensor([[1, 1, 1],
            [2, 2, 2]])

- name: expand_as
  signature: "Tensor (Tensor input, Tensor other) => ExpandAs"
  function: false
  method: true
  views: input
  grad: composite
  doc: |
    Returns a view of the tensor broadcast to the shape of `other`.

    This is the same as `expand(other.shape)`. Dimensions of size 1 are repeated without
    copying, so the repeated elements share one memory location. In-place writes to such a view
    are refused, so `clone` it first.
  parameters: &shape_of_other
    input: *self
    other: The tensor whose shape the result takes. Its values, dtype and device are not used.
  returns: &view_like_other A view with the shape of `other` that shares this tensor's memory.
  raises:
    RuntimeError: This tensor's shape cannot be broadcast to that of `other`.
  example: |
    >>> flow.tensor([1, 2]).expand_as(flow.zeros(2, 2))
    tensor([[1, 2],
            [1, 2]])

- name: view_as
  signature: "Tensor (Tensor input, Tensor other) => ViewAs"
  function: false
  method: true
  views: input
  grad: composite
  doc: |
    Returns a view of the tensor with the shape of `other`.

    This is the same as `view(other.shape)`. It never copies, so it fails if the strides do not
    allow the shape. Use `reshape_as` to copy in that case.
  parameters: *shape_of_other
  returns: *view_like_other
  raises:
    RuntimeError: >-
      `other` has a different number of elements, or the new shape would need a copy.
  example: |
    >>> flow.arange(4).view_as(flow.zeros(2, 2))
    tensor([[0, 1],
            [2, 3]])

- name: reshape_as
  signature: "Tensor (Tensor input, Tensor other) => ReshapeAs"
  function: false
  method: true
  views: input
  grad: composite
  doc: |
    Returns a tensor with the same elements, in row-major order, and the shape of `other`.

    This is the same as `reshape(other.shape)`.
  parameters: *shape_of_other
  returns: >-
    A view with the shape of `other` if this tensor's strides allow one, and otherwise a copy.
  raises:
    RuntimeError: >-
      `other` has a different number of elements.
  example: |
    >>> flow.tensor([[1, 2], [3, 4]]).T.reshape_as(flow.zeros(4))
    tensor([1, 3, 2, 4])

- name: diagonal
  signature: "Tensor (Tensor input, Int64 offset=0, Int32 dim1=0, Int32 dim2=1) => Diagonal"
  method: true
  views: input
  grad:
    input: DiagonalGrad(grad, input.spec, offset, dim1, dim2)
  sbp: diagonal(dim1, dim2)
  doc: |
    Returns a view of a diagonal of the matrices formed by dimensions `dim1` and `dim2`.

    For a batch of matrices in the last two dimensions, pass `dim1=-2, dim2=-1`.
  parameters:
    input: A tensor with at least two dimensions.
    offset: >-
      Which diagonal to take. The default, 0, is the main one. Positive values are above it, and
      negative values below.
    dim1: The dimension that indexes the rows, by default 0. A negative value counts from the end.
    dim2: >-
      The dimension that indexes the columns, by default 1. A negative value counts from the end.
  returns: >-
    A view that shares the memory of `input`, with `dim1` and `dim2` removed and the diagonal
    appended as the last dimension. That has size 0 if `offset` lies outside the matrix.
  raises:
    IndexError: *bad_dims
    RuntimeError: >-
      `dim1` and `dim2` are the same dimension.
  example: |
    >>> x = flow.arange(9).view(3, 3)
    >>> x.diagonal(), x.diagonal(1)
    (tensor([0, 4, 8]), tensor([1, 5]))

- name: real
  signature: "Tensor (Tensor input) => RealPart"
  attribute: true
  views: input
  grad:
    input: grad
  sbp: linear
  doc: Returns a view of the real parts of the tensor's elements.
  parameters:
    input: A tensor of any dtype.
  returns: >-
    For a complex tensor, a float32 or float64 view with the same shape that shares its memory. Any
    other tensor is returned itself.
  example: |
    >>> z = flow.tensor([1 + 2j, 3 + 4j])
    >>> z.real
    tensor([1., 3.])

- name: imag
  signature: "Tensor (Tensor input) => ImaginaryPart"
  attribute: true
  views: input
  grad:
    input: grad * 1j
  sbp: linear
  doc: Returns a view of the imaginary parts of a complex tensor's elements.
  parameters:
    input: A complex tensor.
  returns: >-
    A view with the same shape that shares the memory of `input`. It is float32 for complex64, and
    float64 for complex128.
  raises:
    RuntimeError: >-
      `input` is not complex.
  example: |
    >>> z = flow.tensor([1 + 2j, 3 + 4j])
    >>> z.imag
    tensor([2., 4.])
    >>> z.imag[0] = 9
    >>> z
    tensor([1.+9.j, 3.+4.j])
