- name: tril_indices
  signature: "Tensor (Int64 row, Int64 col, Int64 offset=0, *, DataType dtype=None, Device device=None) => TrilIndices"
  creates: values
  doc: |
    Returns the coordinates of a matrix's elements on and below a diagonal, in row-major order.
  parameters:
    row: The number of rows.
    col: The number of columns.
    offset: "The diagonal: 0 is the main one, and positive ones lie above it."
    dtype: int64, which is the default, or int32.
    device: The device. The default is the CPU.
  returns: "A new tensor with two rows: the row numbers and the column numbers."
  example: |
    >>> flow.tril_indices(2, 2)
    tensor([[0, 1, 1],
            [0, 0, 1]])

- name: triu_indices
  signature: "Tensor (Int64 row, Int64 col, Int64 offset=0, *, DataType dtype=None, Device device=None) => TriuIndices"
  creates: values
  doc: |
    Returns the coordinates of a matrix's elements on and above a diagonal, in row-major order.
  parameters:
    row: The number of rows.
    col: The number of columns.
    offset: "The diagonal: 0 is the main one, and positive ones lie above it."
    dtype: int64, which is the default, or int32.
    device: The device. The default is the CPU.
  returns: "A new tensor with two rows: the row numbers and the column numbers."
  example: |
    >>> flow.triu_indices(2, 2)
    tensor([[0, 0, 1],
            [0, 1, 1]])

- name: cartesian_prod
  signature: "Tensor (TensorTuple... tensors) => CartesianProd"
  grad: composite
  doc: Returns every way to take one element from each vector, as `itertools.product` does.
  parameters:
    tensors: Vectors of one dtype.
  returns: A new matrix with a column for each vector. A single vector is returned as it is.
  example: |
    >>> flow.cartesian_prod(flow.tensor([1, 2]), flow.tensor([7]))
    tensor([[1, 7],
            [2, 7]])

- name: combinations
  signature: "Tensor (Tensor input, Int64 r=2, Bool with_replacement=False) => Combinations"
  grad: composite
  doc: Returns every way to choose `r` elements of a vector, as `itertools.combinations` does.
  parameters:
    input: A vector.
    r: The number of elements to choose, from 0 to 64.
    with_replacement: Whether an element may be chosen more than once.
  returns: A new matrix with `r` columns, or an empty vector if `r` is 0.
  example: |
    >>> flow.combinations(flow.tensor([1, 2, 3]))
    tensor([[1, 2],
            [1, 3],
            [2, 3]])

- name: unravel_index
  signature: "TensorTuple (Tensor indices, Shape[1] shape) => UnravelIndex"
  grad: none
  sbp: composite
  doc: Converts positions in row-major order to coordinates.
  parameters:
    indices: The positions, such as a result of `argmax`. A negative one counts from the end.
    shape: The shape of the tensor that they are positions in.
  returns: A tuple with an int64 tensor like `indices` for each dimension of `shape`.
  raises:
    IndexError: A position is out of range.
    TypeError: "`indices` holds floats or is complex."
  example: |
    >>> flow.unravel_index(flow.tensor(5), [2, 3])
    (tensor(1), tensor(2))
