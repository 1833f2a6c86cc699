- name: cat
  aliases: [concat, concatenate]
  signature: "Tensor (TensorTuple tensors, Int32 dim=0) => Cat"
  grad:
    tensors: CatGrad(grad, tensors.spec, dim)
  sbp: slicing(dim)
  doc: |
    Concatenates tensors along an existing dimension.

    As in PyTorch, an empty 1-D tensor may be concatenated with tensors of any shape. It adds no
    elements, but still counts toward the dtype.
  parameters:
    tensors: A sequence of tensors on one device, whose shapes are equal except along `dim`.
    dim: >-
      The dimension to concatenate along, by default the first. A negative value counts from the
      end.
  returns: >-
    A new tensor whose size along `dim` is the sum of the inputs' sizes. Its dtype is the common
    dtype to which the inputs are promoted.
  raises:
    ValueError: >-
      `tensors` is empty.
    IndexError: >-
      `dim` is out of range.
    RuntimeError: >-
      A tensor is 0-d, the shapes differ outside `dim`, or the tensors are on different devices.
  example: |
    >>> flow.cat([flow.arange(2), flow.ones(1)])
    tensor([0., 1., 1.])
    >>> flow.cat([flow.zeros(2, 1), flow.ones(2, 2)], dim=1)
    tensor([[0., 1., 1.],
            [0., 1., 1.]])

- name: stack
  signature: "Tensor (TensorTuple tensors, Int32 dim=0) => Stack"
  grad: composite
  doc: Joins tensors of the same shape along a new dimension.
  parameters:
    tensors: A sequence of tensors with the same shape, on one device.
    dim: >-
      The position of the new dimension in the result, by default the first. A negative value counts
      from the end.
  returns: >-
    A new tensor with the inputs' shape and a dimension of size `len(tensors)` inserted at `dim`.
    Its dtype is the common dtype to which the inputs are promoted.
  raises:
    ValueError: >-
      `tensors` is empty.
    IndexError: >-
      `dim` is out of range for the result.
    RuntimeError: The tensors have different shapes, or are on different devices.
  example: |
    >>> a, b = flow.tensor([1, 2]), flow.tensor([3, 4])
    >>> flow.stack([a, b])
    tensor([[1, 2],
            [3, 4]])
    >>> flow.stack([a, b], dim=1)
    tensor([[1, 3],
            [2, 4]])

- name: flip
  signature: "Tensor (Tensor input, Int32List... dims) => Flip"
  method: true
  grad:
    input: Flip(grad, dims)
  sbp: along(dims)
  doc: |
    Returns a copy of the tensor with the order of its elements reversed along `dims`.

    For a view instead of a copy, slice with a step of -1, as in `x[::-1]`.
  parameters:
    input: The tensor to reverse.
    dims: >-
      The dimensions to reverse, as separate ints or as one sequence. Negative values count from the
      end, and an empty sequence reverses none.
  returns: A new tensor with the shape and dtype of `input`.
  raises:
    IndexError: A dimension is out of range.
    RuntimeError: A dimension appears more than once.
  example: |
    >>> flow.arange(6).view(2, 3).flip(1)
    tensor([[2, 1, 0],
            [5, 4, 3]])

- name: repeat
  signature: "Tensor (Tensor input, Shape... repeats) => Repeat"
  method: true
  grad:
    input: RepeatGrad(grad, input.shape, repeats)
  doc: |
    Tiles the whole tensor a given number of times along each dimension.

    This works like `np.tile`, and not like `np.repeat`. It copies the data. To repeat a
    dimension of size 1 without a copy, use `expand`.
  parameters:
    input: The tensor to tile.
    repeats: >-
      The number of copies along each dimension, as separate ints or as one sequence. If there are
      more counts than dimensions, new dimensions are added in front.
  returns: A new tensor with the dtype of `input`, and each size multiplied by its count.
  raises:
    RuntimeError: There are fewer counts than dimensions, or a count is negative.
  example: |
    >>> flow.tensor([1, 2]).repeat(2, 3)
    tensor([[1, 2, 1, 2, 1, 2],
            [1, 2, 1, 2, 1, 2]])

- name: diag
  signature: "Tensor (Tensor input, Int64 diagonal=0) => Diag"
  method: true
  grad:
    input: DiagGrad(grad, input.spec, diagonal)
  doc: |
    Builds a diagonal matrix from a vector, or extracts a diagonal from a matrix.

    The result is always a copy. For a view of a matrix's diagonal, use `diagonal`.
  parameters:
    input: A 1-D or 2-D tensor.
    diagonal: >-
      Which diagonal to use. The default, 0, is the main one. Positive values are above it, and
      negative values below.
  returns: >-
    A new tensor with the dtype of `input`. A vector of length `n` gives a square matrix of size
    `n + abs(diagonal)`, with zeros elsewhere. A matrix gives a vector, which is empty if the
    diagonal lies outside it.
  raises:
    RuntimeError: >-
      `input` is neither 1-D nor 2-D.
  example: |
    >>> flow.diag(flow.tensor([1, 2]))
    tensor([[1, 0],
            [0, 2]])
    >>> flow.diag(flow.arange(9).view(3, 3), 1)
    tensor([1, 5])
