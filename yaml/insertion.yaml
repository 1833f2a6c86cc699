- name: take
  signature: "Tensor (Tensor input, Tensor index) => TakeFlat"
  method: true
  grad: composite
  doc: Reads elements by their positions in row-major order.
  parameters:
    input: The input tensor.
    index: An integer tensor of positions. A negative one counts from the end.
  returns: A new tensor with the shape of `index`.
  raises:
    IndexError: An index is out of range.
  example: |
    >>> x = flow.arange(6).view(2, 3)
    >>> x.take(flow.tensor([0, 4, -1]))
    tensor([0, 4, 5])

- name: argwhere
  signature: "Tensor (Tensor input) => ArgWhere"
  method: true
  grad: composite
  doc: Returns the positions of the elements that are not 0. It is NumPy's name for `nonzero`.
  parameters:
    input: The input tensor.
  returns: A new int64 matrix with a row for each such element.
  example: |
    >>> flow.argwhere(flow.tensor([0, 5, 7]))
    tensor([[1],
            [2]])

- name: index_fill
  signature: "Tensor (Tensor input, Int32 dim, Tensor index, Operand value) => IndexFill"
  method: true
  in_place: true
  grad: composite
  doc: Sets some slices along a dimension to one value.
  parameters:
    input: The input tensor.
    dim: The dimension to index.
    index: An integer vector of positions along `dim`. A negative one counts from the end.
    value: A number or a 0-d tensor.
  returns: A new tensor with the shape and dtype of `input`.
  raises:
    IndexError: An index is out of range. Nothing is written.
  example: |
    >>> x = flow.arange(6).view(2, 3)
    >>> x.index_fill(1, flow.tensor([0, 2]), -1)
    tensor([[-1,  1, -1],
            [-1,  4, -1]])

- name: index_copy
  signature: "Tensor (Tensor input, Int32 dim, Tensor index, Tensor source) => IndexCopy"
  method: true
  in_place: true
  grad: composite
  doc: |
    Replaces some slices along a dimension with those of `source`.

    If an index is repeated, the last slice wins.
  parameters:
    input: The input tensor.
    dim: The dimension to index.
    index: An integer vector of positions along `dim`. A negative one counts from the end.
    source: A slice for each index, with the dtype of `input`.
  returns: A new tensor with the shape and dtype of `input`.
  raises:
    IndexError: An index is out of range. Nothing is written.
    RuntimeError: "`source` has the wrong shape or dtype."
  example: |
    >>> flow.zeros(3).index_copy(0, flow.tensor([2, 0]), flow.tensor([5.0, 6.0]))
    tensor([6., 0., 5.])

- name: masked_scatter
  signature: "Tensor (Tensor input, Tensor mask, Tensor source) => MaskedScatter"
  method: true
  in_place: true
  grad: composite
  doc: Replaces the elements where `mask` is true with those of `source`, in row-major order.
  parameters:
    input: The input tensor.
    mask: A bool tensor that broadcasts with `input`.
    source: At least as many elements as are replaced, with the dtype of `input`.
  returns: A new tensor with the shape that `input` and `mask` broadcast to.
  raises:
    RuntimeError: "`source` has too few elements or another dtype, or `mask` is not bool."
  example: |
    >>> flow.zeros(3).masked_scatter(flow.tensor([True, False, True]), flow.tensor([5.0, 6.0]))
    tensor([5., 0., 6.])

- name: select_scatter
  signature: "Tensor (Tensor input, Tensor src, Int32 dim, Int64 index) => SelectScatter"
  method: true
  grad: composite
  doc: Returns a copy of `input` in which the part `input.select(dim, index)` is replaced.
  parameters:
    input: The input tensor.
    src: The new values, with the shape of that part.
    dim: The dimension to index.
    index: The position along `dim`.
  returns: A new tensor with the shape and dtype of `input`.
  raises:
    RuntimeError: "`src` has the wrong shape."
  example: |
    >>> flow.zeros(2, 2).select_scatter(flow.ones(2), 0, 1)
    tensor([[0., 0.],
            [1., 1.]])

- name: slice_scatter
  signature: "Tensor (Tensor input, Tensor src, Int32 dim=0, Int64 start=None, Int64 end=None, Int64 step=1) => SliceScatter"
  method: true
  grad: composite
  doc: Returns a copy of `input` in which the part `start:end:step` along `dim` is replaced.
  parameters:
    input: The input tensor.
    src: The new values, with the shape of that part.
    dim: The dimension to slice.
    start: The first position.
    end: The position to stop before.
    step: The distance between positions.
  returns: A new tensor with the shape and dtype of `input`.
  raises:
    RuntimeError: "`src` has the wrong shape."
  example: |
    >>> flow.zeros(4).slice_scatter(flow.ones(2), step=2)
    tensor([1., 0., 1., 0.])

- name: diagonal_scatter
  signature: "Tensor (Tensor input, Tensor src, Int64 offset=0, Int32 dim1=0, Int32 dim2=1) => DiagonalScatter"
  method: true
  grad:
    input: DiagonalScatter(grad, ZerosLike(Diagonal(grad, offset, dim1, dim2)), offset, dim1, dim2)
    src: Diagonal(grad, offset, dim1, dim2)
  doc: |
    Returns a copy of `input` in which the part `input.diagonal(offset, dim1, dim2)` is replaced.
  parameters:
    input: The input tensor.
    src: The new values, with the shape of that part.
    offset: How far the diagonal lies above the main one, or below it if negative.
    dim1: The dimension of the rows.
    dim2: The dimension of the columns.
  returns: A new tensor with the shape and dtype of `input`.
  raises:
    RuntimeError: "`src` has the wrong shape."
  example: |
    >>> flow.zeros(2, 2).diagonal_scatter(flow.ones(2))
    tensor([[1., 0.],
            [0., 1.]])

- name: put
  signature: "Tensor (Tensor input, Tensor index, Tensor source, Bool accumulate=False) => PutFlat"
  method: true
  in_place: true
  grad: composite
  doc: |
    Returns `input` with `source` written at the positions `index`, which count its elements in
    row-major order.
  parameters:
    input: The input tensor.
    index: The positions, a tensor of any shape. A negative one counts from the end.
    source: A value for each position, with the dtype of `input`.
    accumulate: Whether the values are added to the elements, instead of replacing them.
  returns: A new tensor with the shape and dtype of `input`.
  raises:
    IndexError: A position is out of range, or `source` has another number of elements.
  example: |
    >>> flow.zeros(2, 2).put(flow.tensor([3]), flow.tensor([7.0]))
    tensor([[0., 0.],
            [0., 7.]])

- name: fill
  signature: "Tensor (Tensor input, Operand value) => Filled"
  grad:
    input: ZerosLike(grad)
    value: grad
  sbp: composite
  doc: Returns a tensor like `input` in which every element is `value`.
  parameters:
    input: The input tensor.
    value: A number or a 0-d tensor.
  returns: A new tensor with the shape and dtype of `input`.
  example: |
    >>> flow.fill(flow.zeros(2), 7)
    tensor([7., 7.])

- name: fill_diagonal_
  signature: "Tensor (Tensor input, Scalar fill_value, Bool wrap=False) => FillDiagonalInPlace"
  method: true
  function: false
  mutates: input
  grad: composite
  doc: Writes `fill_value` to the main diagonal of `input`.
  parameters:
    input: A matrix, or a tensor with more dimensions that all have the same size.
    fill_value: The number to write.
    wrap: Whether the diagonal of a tall matrix starts again, after one row that is left out.
  returns: "`input` itself."
  example: |
    >>> flow.zeros(2, 2).fill_diagonal_(7)
    tensor([[7., 0.],
            [0., 7.]])
