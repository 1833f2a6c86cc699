- name: split
  signature:
    - "TensorTuple (Tensor input, Int64 split_size_or_sections, Int32 dim=0) => SplitBySize"
    - "TensorTuple (Tensor input, Shape split_size_or_sections, Int32 dim=0) => SplitBySizes"
    - "TensorTuple (Tensor input, *, Int64 split_size, Int32 dim=0) => SplitByNamedSize"
    - "TensorTuple (Tensor input, *, Shape split_size, Int32 dim=0) => SplitByNamedSizes"
  method: true
  views: input
  grad:
    - input: Cat(grad, dim)
    - input: Cat(grad, dim)
    - composite
    - composite
  sbp:
    - slicing(dim)
    - slicing(dim)
    - composite
    - composite
  doc: |
    Splits the tensor along a dimension into pieces of a given size, or of the sizes in a list.

    To give the number of pieces instead of their size, use `tensor_split` or `chunk`.
  parameters:
    input: &input The tensor to split.
    split_size_or_sections: >-
      An int is the size of each piece, and the last piece is smaller if that does not divide the
      dimension. A sequence has the size of every piece, and must add up to the size of the
      dimension.
    dim: &dim >-
      The dimension to split along, by default the first. A negative value counts from the end.
    split_size: Another name for `split_size_or_sections`, which PyTorch's method uses.
  returns: &views A tuple of views that share the memory of `input`.
  raises:
    IndexError: &bad_dim >-
      `dim` is out of range.
    RuntimeError: >-
      `input` is 0-d, a size is negative, a single size is 0 for a dimension that is not empty, the
      sizes in a sequence do not add up to the size of the dimension, or there would be more than
      2^24 pieces.
  example: |
    >>> x = flow.arange(5)
    >>> x.split(2)
    (tensor([0, 1]), tensor([2, 3]), tensor([4]))
    >>> x.split([1, 4])
    (tensor([0]), tensor([1, 2, 3, 4]))

- name: chunk
  signature: "TensorTuple (Tensor input, Int64 chunks, Int32 dim=0) => Chunk"
  method: true
  views: input
  grad: composite
  doc: |
    Splits the tensor along a dimension into at most `chunks` pieces.

    For a dimension of size `n`, each piece has size `ceil(n / chunks)`, except that the last
    may be smaller. As in PyTorch, this can give fewer pieces than requested. To get an exact
    number, use `tensor_split`.
  parameters:
    input: *input
    chunks: The maximum number of pieces.
    dim: *dim
  returns: *views
  raises:
    IndexError: *bad_dim
    RuntimeError: >-
      `input` is 0-d, `chunks` is not positive, or there would be more than 2^24 pieces.
  example: |
    >>> flow.arange(5).chunk(2)
    (tensor([0, 1, 2]), tensor([3, 4]))
    >>> flow.arange(4).chunk(3)  # Pieces of size 2, so there are only two.
    (tensor([0, 1]), tensor([2, 3]))

- name: tensor_split
  signature:
    - "TensorTuple (Tensor input, Int64 sections, Int32 dim=0) => SplitInto"
    - "TensorTuple (Tensor input, Shape indices, Int32 dim=0) => SplitAt"
  method: true
  views: input
  grad:
    - input: Cat(grad, dim)
    - composite
  sbp:
    - slicing(dim)
    - composite
  doc: |
    Splits the tensor along a dimension into exactly `sections` pieces, or at the given indices.

    This works like `np.array_split`. Pieces may be empty.
  parameters:
    input: *input
    sections: The number of pieces. Their sizes differ by at most 1, and the longer ones come first.
    dim: *dim
    indices: &indices >-
      The positions to cut at, which act as slice bounds: `[i, j]` gives the slices `:i`, `i:j` and
      `j:`.
  returns: *views
  raises:
    IndexError: *bad_dim
    RuntimeError: >-
      `input` is 0-d, `sections` is not positive, or there would be more than 2^24 pieces.
  example: |
    >>> x = flow.arange(4)
    >>> x.tensor_split(3)
    (tensor([0, 1]), tensor([2]), tensor([3]))
    >>> x.tensor_split([1, 3])
    (tensor([0]), tensor([1, 2]), tensor([3]))

- name: hsplit
  signature:
    - "TensorTuple (Tensor input, Int64 sections) => HSplitInto"
    - "TensorTuple (Tensor input, Shape indices) => HSplitAt"
  method: true
  views: input
  grad: composite
  doc: |
    Splits the tensor horizontally, into groups of columns.

    It splits along dimension 1, or along dimension 0 if the tensor is 1-D.
  parameters:
    input: The tensor to split, with at least one dimension.
    sections: &equal_sections The number of equal pieces. It must divide the size of the dimension.
    indices: *indices
  returns: *views
  raises:
    RuntimeError: >-
      `input` is 0-d, `sections` is not positive or does not divide the size of the dimension, or
      there would be more than 2^24 pieces.
  example: |
    >>> left, right = flow.arange(8).view(2, 4).hsplit(2)
    >>> left
    tensor([[0, 1],
            [4, 5]])
    >>> flow.hsplit(flow.arange(4), [1])
    (tensor([0]), tensor([1, 2, 3]))

- name: vsplit
  signature:
    - "TensorTuple (Tensor input, Int64 sections) => VSplitInto"
    - "TensorTuple (Tensor input, Shape indices) => VSplitAt"
  method: true
  views: input
  grad: composite
  doc: Splits the tensor vertically, into groups of rows along dimension 0.
  parameters:
    input: The tensor to split, with at least two dimensions.
    sections: *equal_sections
    indices: *indices
  returns: *views
  raises:
    RuntimeError: >-
      `input` has fewer than two dimensions, `sections` is not positive or does not divide the size
      of dimension 0, or there would be more than 2^24 pieces.
  example: |
    >>> flow.arange(4).view(2, 2).vsplit(2)
    (tensor([[0, 1]]), tensor([[2, 3]]))

- name: unbind
  signature: "TensorTuple (Tensor input, Int32 dim=0) => Unbind"
  method: true
  views: input
  grad:
    input: Stack(grad, dim)
  sbp: unbind(dim)
  doc: |
    Returns all the slices of the tensor along a dimension, with that dimension removed.

    This is the inverse of `stack`.
  parameters:
    input: *input
    dim: The dimension to remove, by default the first. A negative value counts from the end.
  returns: >-
    A tuple of `input.shape[dim]` views that share the memory of `input`, each with one dimension
    fewer.
  raises:
    IndexError: >-
      `dim` is out of range, or `input` is 0-d.
    RuntimeError: There would be more than 2^24 slices.
  example: |
    >>> x = flow.tensor([[1, 2], [3, 4]])
    >>> x.unbind()
    (tensor([1, 2]), tensor([3, 4]))
    >>> x.unbind(1)
    (tensor([1, 3]), tensor([2, 4]))
