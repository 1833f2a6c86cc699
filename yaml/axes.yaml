- name: mT
  signature: "Tensor (Tensor input) => TransposeMatrices"
  function: false
  attribute: true
  views: input
  grad: composite
  doc: Swaps the last two dimensions, which transposes each matrix of a batch.
  parameters:
    input: A batch of matrices.
  returns: A view of `input`.
  raises:
    RuntimeError: "`input` has one dimension."
  example: |
    >>> flow.ones(5, 2, 3).mT.shape
    oneflow.Size([5, 3, 2])

- name: mH
  signature: "Tensor (Tensor input) => AdjointMatrices"
  function: false
  attribute: true
  views: input
  grad: composite
  doc: The conjugate transpose of each matrix of a batch.
  parameters:
    input: A batch of matrices.
  returns: A view of `input` if that is real, and otherwise a new tensor.
  raises:
    RuntimeError: "`input` has one dimension."
  example: |
    >>> flow.tensor([[1j, 2]]).mH
    tensor([[0.-1.j],
            [2.-0.j]])

- name: H
  signature: "Tensor (Tensor input) => AdjointMatrix"
  function: false
  attribute: true
  views: input
  grad: composite
  doc: The conjugate transpose of a matrix.
  parameters:
    input: A matrix.
  returns: A view of `input` if that is real, and otherwise a new tensor.
  raises:
    RuntimeError: "`input` has one dimension, or more than two."
  example: |
    >>> flow.tensor([[1j, 2]]).H
    tensor([[0.-1.j],
            [2.-0.j]])

- name: adjoint
  signature: "Tensor (Tensor input) => Adjoint"
  method: true
  views: input
  grad: composite
  doc: Returns the conjugate transpose of each matrix of a batch, as `input.mH` does.
  parameters:
    input: A batch of matrices.
  returns: A view of `input` if that is real, and otherwise a new tensor.
  raises:
    RuntimeError: "`input` has one dimension."
  example: |
    >>> flow.adjoint(flow.tensor([[1j, 2]]))
    tensor([[0.-1.j],
            [2.-0.j]])

- name: swapaxes
  signature: "Tensor (Tensor input, Int32 axis0, Int32 axis1) => SwapAxes"
  method: true
  views: input
  grad: composite
  doc: Swaps two dimensions. It is NumPy's name for `transpose`.
  parameters:
    input: The input tensor.
    axis0: One dimension.
    axis1: The other dimension.
  returns: A view of `input`.
  example: |
    >>> flow.swapaxes(flow.ones(2, 3, 4), 0, 2).shape
    oneflow.Size([4, 3, 2])

- name: ravel
  signature: "Tensor (Tensor input) => Ravel"
  method: true
  views: input
  grad: composite
  doc: Returns the elements of `input` as a contiguous vector.
  parameters:
    input: The input tensor.
  returns: A view of `input` if that is contiguous, and otherwise a new tensor.
  example: |
    >>> x = flow.arange(6).view(2, 3)
    >>> x.T.ravel()
    tensor([0, 3, 1, 4, 2, 5])

- name: unflatten
  signature: "Tensor (Tensor input, Int32 dim, Shape sizes) => Unflatten"
  method: true
  views: input
  grad: composite
  doc: Splits one dimension into several.
  parameters:
    input: The input tensor.
    dim: The dimension to split.
    sizes: The new sizes, whose product is that dimension's size. One may be -1.
  returns: A view of `input`.
  raises:
    RuntimeError: "`sizes` is empty, or does not multiply to the size of `dim`."
  example: |
    >>> flow.ones(5, 12).unflatten(1, (3, -1)).shape
    oneflow.Size([5, 3, 4])

- name: atleast_1d
  signature:
    - "Tensor (Tensor input) => AtLeast1d"
    - "TensorTuple (TensorTuple... tensors) => EachAtLeast1d"
  grad: composite
  doc: |
    Gives a tensor at least one dimension.

    A 0-d tensor becomes a vector of one element.
  parameters:
    input: The input tensor.
    tensors: Several tensors, as separate arguments or as one sequence.
  returns: The tensor itself or a view of it. For several tensors, a tuple of those.
  example: |
    >>> flow.atleast_1d(flow.tensor(5)).shape
    oneflow.Size([1])

- name: atleast_2d
  signature:
    - "Tensor (Tensor input) => AtLeast2d"
    - "TensorTuple (TensorTuple... tensors) => EachAtLeast2d"
  grad: composite
  doc: |
    Gives a tensor at least two dimensions.

    A vector becomes a row.
  parameters:
    input: The input tensor.
    tensors: Several tensors, as separate arguments or as one sequence.
  returns: The tensor itself or a view of it. For several tensors, a tuple of those.
  example: |
    >>> flow.atleast_2d(flow.tensor([5, 6])).shape
    oneflow.Size([1, 2])

- name: atleast_3d
  signature:
    - "Tensor (Tensor input) => AtLeast3d"
    - "TensorTuple (TensorTuple... tensors) => EachAtLeast3d"
  grad: composite
  doc: |
    Gives a tensor at least three dimensions.

    A vector of n elements gets the shape `(1, n, 1)`, and a matrix a last dimension of size 1.
  parameters:
    input: The input tensor.
    tensors: Several tensors, as separate arguments or as one sequence.
  returns: The tensor itself or a view of it. For several tensors, a tuple of those.
  example: |
    >>> flow.atleast_3d(flow.tensor([5, 6])).shape
    oneflow.Size([1, 2, 1])

- name: broadcast_tensors
  signature: "TensorTuple (TensorTuple... tensors) => BroadcastTensors"
  grad: composite
  doc: Expands tensors to the shape that they broadcast to.
  parameters:
    tensors: The tensors, as separate arguments or as one sequence.
  returns: A tuple of views.
  raises:
    RuntimeError: The shapes do not broadcast.
  example: |
    >>> a, b = flow.broadcast_tensors(flow.ones(3), flow.ones(2, 1))
    >>> a.shape
    oneflow.Size([2, 3])

- name: meshgrid
  signature: "TensorTuple (TensorTuple... tensors, *, String indexing=None) => MeshGrid"
  grad: composite
  doc: Returns the coordinates of each point of the grid that some vectors span.
  parameters:
    tensors: >-
      The coordinates along each axis, as separate arguments or as one sequence. They are vectors or
      0-d tensors of one dtype.
    indexing: >-
      With 'ij', the default, the grid's dimensions follow the order of the vectors. 'xy' swaps the
      first two.
  returns: A tuple with a view of each vector, expanded to the grid's shape.
  raises:
    RuntimeError: >-
      There is no tensor, one has more than one dimension, their dtypes or devices differ, or
      `indexing` is not valid.
  example: |
    >>> rows, columns = flow.meshgrid(flow.arange(2), flow.arange(3), indexing="ij")
    >>> rows
    tensor([[0, 0, 0],
            [1, 1, 1]])

- name: dsplit
  signature:
    - "TensorTuple (Tensor input, Int64 sections) => DSplitInto"
    - "TensorTuple (Tensor input, Shape indices) => DSplitAt"
  method: true
  views: input
  grad: composite
  doc: Splits `input` along its third dimension.
  parameters:
    input: A tensor of at least three dimensions.
    sections: The number of equal parts.
    indices: The positions to cut at.
  returns: A tuple of views of `input`.
  raises:
    RuntimeError: "`input` has too few dimensions, or `sections` does not divide the size."
  example: |
    >>> flow.dsplit(flow.ones(1, 2, 6), 3)[0].shape
    oneflow.Size([1, 2, 2])

- name: split_with_sizes
  signature: "TensorTuple (Tensor input, Shape split_sizes, Int32 dim=0) => SplitWithSizes"
  method: true
  views: input
  grad: composite
  doc: Splits `input` into parts of the given sizes, as `split` does for a list.
  parameters:
    input: The input tensor.
    split_sizes: The sizes of the parts, which add up to the size of `dim`.
    dim: The dimension to split.
  returns: A tuple of views of `input`.
  example: |
    >>> flow.arange(3).split_with_sizes([1, 2])
    (tensor([0]), tensor([1, 2]))

- name: unfold
  signature: "Tensor (Tensor input, Int32 dimension, Int64 size, Int64 step) => Unfold"
  method: true
  function: false
  views: input
  grad:
    input: UnfoldGrad(grad, input.spec, dimension, step)
  sbp: along(dimension)
  doc: Returns the sliding windows along a dimension.
  parameters:
    input: The input tensor.
    dimension: The dimension to slide along.
    size: The length of a window.
    step: The distance from one window to the next.
  returns: >-
    A view of `input`, in which `dimension` counts the windows and a new last dimension runs along
    each. Windows that overlap cannot be written to.
  raises:
    RuntimeError: "`size` is negative or larger than the dimension, or `step` is not positive."
  example: |
    >>> flow.arange(5).unfold(0, 3, 2)
    tensor([[0, 1, 2],
            [2, 3, 4]])

- name: sum_to_size
  signature: "Tensor (Tensor input, Shape... size) => SumToSize"
  method: true
  function: false
  grad: composite
  doc: Sums `input` over the dimensions along which `size` would be broadcast to its shape.
  parameters:
    input: The input tensor.
    size: The shape of the result.
  returns: A tensor of that shape.
  raises:
    RuntimeError: "`size` does not broadcast to the shape of `input`."
  example: |
    >>> x = flow.arange(6).view(2, 3)
    >>> x.sum_to_size(1, 3)
    tensor([[3, 5, 7]])
