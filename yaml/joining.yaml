- name: hstack
  signature: "Tensor (TensorTuple tensors) => HStack"
  grad: composite
  doc: Joins tensors along their second dimension, or vectors end to end.
  parameters:
    tensors: A sequence of tensors.
  returns: A new tensor with the promoted dtype.
  raises:
    RuntimeError: The sizes differ in another dimension.
    ValueError: There is no tensor.
  example: |
    >>> a, b = flow.tensor([1, 2]), flow.tensor([3, 4])
    >>> flow.hstack([a, b])
    tensor([1, 2, 3, 4])

- name: vstack
  aliases: [row_stack]
  signature: "Tensor (TensorTuple tensors) => VStack"
  grad: composite
  doc: Joins tensors along their first dimension. A vector counts as a row.
  parameters:
    tensors: A sequence of tensors.
  returns: A new tensor with the promoted dtype.
  raises:
    RuntimeError: The sizes differ in another dimension.
    ValueError: There is no tensor.
  example: |
    >>> a, b = flow.tensor([1, 2]), flow.tensor([3, 4])
    >>> flow.vstack([a, b])
    tensor([[1, 2],
            [3, 4]])

- name: dstack
  signature: "Tensor (TensorTuple tensors) => DStack"
  grad: composite
  doc: Joins tensors along their third dimension, after `atleast_3d`.
  parameters:
    tensors: A sequence of tensors.
  returns: A new tensor with the promoted dtype.
  raises:
    RuntimeError: The sizes differ in another dimension.
    ValueError: There is no tensor.
  example: |
    >>> a, b = flow.tensor([1, 2]), flow.tensor([3, 4])
    >>> flow.dstack([a, b])
    tensor([[[1, 3],
             [2, 4]]])

- name: column_stack
  signature: "Tensor (TensorTuple tensors) => ColumnStack"
  grad: composite
  doc: Joins tensors along their second dimension. A vector counts as a column.
  parameters:
    tensors: A sequence of tensors.
  returns: A new tensor with the promoted dtype.
  raises:
    RuntimeError: The sizes differ in another dimension.
    ValueError: There is no tensor.
  example: |
    >>> a, b = flow.tensor([1, 2]), flow.tensor([3, 4])
    >>> flow.column_stack([a, b])
    tensor([[1, 3],
            [2, 4]])

- name: tile
  signature: "Tensor (Tensor input, Shape... dims) => Tile"
  method: true
  grad: composite
  doc: |
    Repeats `input` along each dimension, as `repeat` does, but `dims` may be shorter than its
    shape.
  parameters:
    input: The input tensor.
    dims: The number of copies along each of the last dimensions.
  returns: A new tensor with the dtype of `input`.
  raises:
    RuntimeError: A number of copies is negative.
  example: |
    >>> x = flow.arange(6).view(2, 3)
    >>> x.tile(2)
    tensor([[0, 1, 2, 0, 1, 2],
            [3, 4, 5, 3, 4, 5]])

- name: roll
  signature: "Tensor (Tensor input, Shape[1] shifts, Int32List[1] dims=None) => Roll"
  method: true
  grad:
    input: RollBack(grad, shifts, dims)
  sbp: along(dims)
  doc: |
    Shifts the elements along some dimensions. Those that pass the end come back at the start.
  parameters:
    input: The input tensor.
    shifts: How far to shift along each dimension.
    dims: A dimension for each shift. By default the elements are shifted in row-major order.
  returns: A new tensor with the shape and dtype of `input`.
  raises:
    RuntimeError: The numbers of shifts and dimensions differ.
  example: |
    >>> flow.roll(flow.arange(4), 1)
    tensor([3, 0, 1, 2])

- name: rot90
  signature: "Tensor (Tensor input, Int64 k=1, Int32List dims=None) => Rot90"
  method: true
  grad: composite
  doc: Rotates `input` by quarter turns, from one dimension toward another.
  parameters:
    input: The input tensor.
    k: The number of quarter turns.
    dims: The two dimensions. The default is `(0, 1)`.
  returns: A new tensor with the dtype of `input`.
  raises:
    RuntimeError: "`dims` does not hold two different dimensions."
  example: |
    >>> x = flow.arange(6).view(2, 3)
    >>> x.rot90()
    tensor([[2, 5],
            [1, 4],
            [0, 3]])

- name: fliplr
  signature: "Tensor (Tensor input) => FlipColumns"
  method: true
  grad: composite
  doc: Reverses the order of the columns, which are the second dimension.
  parameters:
    input: The input tensor.
  returns: A new tensor with the shape and dtype of `input`.
  raises:
    RuntimeError: "`input` has fewer than two dimensions."
  example: |
    >>> x = flow.arange(6).view(2, 3)
    >>> x.fliplr()
    tensor([[2, 1, 0],
            [5, 4, 3]])

- name: flipud
  signature: "Tensor (Tensor input) => FlipRows"
  method: true
  grad: composite
  doc: Reverses the order of the rows, which are the first dimension.
  parameters:
    input: The input tensor.
  returns: A new tensor with the shape and dtype of `input`.
  raises:
    RuntimeError: "`input` is 0-d."
  example: |
    >>> x = flow.arange(6).view(2, 3)
    >>> x.flipud()
    tensor([[3, 4, 5],
            [0, 1, 2]])

- name: repeat_interleave
  signature:
    - "Tensor (Tensor input, Int64 repeats, Int32 dim=None, *, Int64 output_size=None) => RepeatEvenly"
    - "Tensor (Tensor input, Tensor repeats, Int32 dim=None, *, Int64 output_size=None) => RepeatEach"
    - "Tensor (Tensor repeats, *, Int64 output_size=None) => RepeatIndices"
  method: true
  grad: composite
  doc: |
    Repeats each slice of `input` along a dimension, with the copies next to each other.

    Without `input`, it repeats the int64 numbers 0, 1, 2 and so on.
  parameters:
    input: The input tensor.
    repeats: "The number of copies: one for all the slices, or an integer vector with one for each."
    dim: The dimension. By default, `input` is flattened first.
    output_size: The size that the result must have along `dim`.
  returns: A new tensor with the dtype of `input`.
  raises:
    RuntimeError: >-
      A number of copies is negative, `repeats` has the wrong length or dtype, or `output_size` is
      wrong.
  example: |
    >>> flow.tensor([7, 8]).repeat_interleave(flow.tensor([1, 3]))
    tensor([7, 8, 8, 8])

- name: diag_embed
  signature: "Tensor (Tensor input, Int64 offset=0, Int32 dim1=-2, Int32 dim2=-1) => DiagEmbed"
  method: true
  grad:
    input: Diagonal(grad, offset, dim1, dim2)
  doc: Makes a diagonal matrix from each vector along the last dimension.
  parameters:
    input: A batch of vectors.
    offset: How far the diagonal lies above the main one, or below it if negative.
    dim1: The result's dimension for the rows.
    dim2: The result's dimension for the columns.
  returns: A new tensor with one more dimension than `input`.
  raises:
    RuntimeError: "`input` is 0-d, or `dim1` and `dim2` are the same."
  example: |
    >>> flow.diag_embed(flow.tensor([1, 2]))
    tensor([[1, 0],
            [0, 2]])

- name: diagflat
  signature: "Tensor (Tensor input, Int64 offset=0) => DiagFlat"
  method: true
  grad: composite
  doc: Makes a diagonal matrix from all the elements of `input`.
  parameters:
    input: The input tensor.
    offset: How far the diagonal lies above the main one, or below it if negative.
  returns: A new tensor with the dtype of `input`.
  example: |
    >>> flow.diagflat(flow.tensor([[1], [2]]))
    tensor([[1, 0],
            [0, 2]])

- name: block_diag
  signature: "Tensor (TensorTuple... tensors) => BlockDiag"
  grad: composite
  doc: Returns a matrix with the given blocks along its diagonal, and zeros elsewhere.
  parameters:
    tensors: The blocks. A vector or a 0-d tensor counts as one row.
  returns: A new matrix with the promoted dtype.
  example: |
    >>> flow.block_diag(flow.tensor([1, 2]), flow.tensor(3))
    tensor([[1, 2, 0],
            [0, 0, 3]])

- name: constant_pad_nd
  signature: "Tensor (Tensor input, Shape pad, Scalar value=0) => ConstantPad"
  grad: composite
  doc: Returns `input` with a border of `value`.
  parameters:
    input: The input tensor.
    pad: >-
      How many elements to add before and after the last dimension, then the one before it, and so
      on. A negative number removes elements.
    value: The number in the border.
  returns: A new tensor with the dtype of `input`.
  raises:
    RuntimeError: "`pad` has an odd length, or removes more elements than there are."
  example: |
    >>> flow.constant_pad_nd(flow.tensor([1, 2]), [1, 2])
    tensor([0, 1, 2, 0, 0])
