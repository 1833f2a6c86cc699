- name: alias_copy
  signature: "Tensor (Tensor input) => AliasCopy"
  grad: composite
  doc: Returns a contiguous copy of `input`.
  parameters:
    input: The input tensor.
  returns: A new tensor.
  example: |
    >>> flow.alias_copy(flow.eye(2))
    tensor([[1., 0.],
            [0., 1.]])

- name: as_strided_copy
  signature: "Tensor (Tensor input, Shape size, Shape stride, Int64 storage_offset=None) => AsStridedCopy"
  grad: composite
  doc: Returns what `as_strided` does, but in contiguous memory of its own.
  parameters:
    input: The input tensor.
    size: As in `as_strided`.
    stride: As in `as_strided`.
    storage_offset: As in `as_strided`.
  returns: A new tensor.
  example: |
    >>> flow.as_strided_copy(flow.eye(2), [2], [3])
    tensor([1., 1.])

- name: diagonal_copy
  signature: "Tensor (Tensor input, Int64 offset=0, Int32 dim1=0, Int32 dim2=1) => DiagonalCopy"
  grad: composite
  doc: Returns what `diagonal` does, but in contiguous memory of its own.
  parameters:
    input: The input tensor.
    offset: As in `diagonal`.
    dim1: As in `diagonal`.
    dim2: As in `diagonal`.
  returns: A new tensor.
  example: |
    >>> flow.diagonal_copy(flow.eye(2))
    tensor([1., 1.])

- name: expand_copy
  signature: "Tensor (Tensor input, Shape size) => ExpandCopy"
  grad: composite
  doc: Returns what `expand` does, but in contiguous memory of its own.
  parameters:
    input: The input tensor.
    size: As in `expand`.
  returns: A new tensor.
  example: |
    >>> flow.expand_copy(flow.eye(2), [1, 2, 2])
    tensor([[[1., 0.],
             [0., 1.]]])

- name: narrow_copy
  signature: "Tensor (Tensor input, Int32 dim, Int64 start, Int64 length) => NarrowCopy"
  method: true
  grad: composite
  doc: Returns what `narrow` does, but in contiguous memory of its own.
  parameters:
    input: The input tensor.
    dim: As in `narrow`.
    start: As in `narrow`.
    length: As in `narrow`.
  returns: A new tensor.
  example: |
    >>> flow.narrow_copy(flow.eye(2), 0, 1, 1)
    tensor([[0., 1.]])

- name: permute_copy
  signature: "Tensor (Tensor input, Int32List dims) => PermuteCopy"
  grad: composite
  doc: Returns what `permute` does, but in contiguous memory of its own.
  parameters:
    input: The input tensor.
    dims: As in `permute`.
  returns: A new tensor.
  example: |
    >>> flow.permute_copy(flow.eye(2), [1, 0])
    tensor([[1., 0.],
            [0., 1.]])

- name: squeeze_copy
  signature: "Tensor (Tensor input, Int32List[1] dim=None) => SqueezeCopy"
  grad: composite
  doc: Returns what `squeeze` does, but in contiguous memory of its own.
  parameters:
    input: The input tensor.
    dim: As in `squeeze`.
  returns: A new tensor.
  example: |
    >>> flow.squeeze_copy(flow.eye(2))
    tensor([[1., 0.],
            [0., 1.]])

- name: t_copy
  signature: "Tensor (Tensor input) => TransposeMatrixCopy"
  grad: composite
  doc: Returns what `t` does, but in contiguous memory of its own.
  parameters:
    input: The input tensor.
  returns: A new tensor.
  example: |
    >>> flow.t_copy(flow.eye(2))
    tensor([[1., 0.],
            [0., 1.]])

- name: transpose_copy
  signature: "Tensor (Tensor input, Int32 dim0, Int32 dim1) => TransposeCopy"
  grad: composite
  doc: Returns what `transpose` does, but in contiguous memory of its own.
  parameters:
    input: The input tensor.
    dim0: As in `transpose`.
    dim1: As in `transpose`.
  returns: A new tensor.
  example: |
    >>> flow.transpose_copy(flow.eye(2), 0, 1)
    tensor([[1., 0.],
            [0., 1.]])

- name: unfold_copy
  signature: "Tensor (Tensor input, Int32 dimension, Int64 size, Int64 step) => UnfoldCopy"
  grad: composite
  doc: Returns what `unfold` does, but in contiguous memory of its own.
  parameters:
    input: The input tensor.
    dimension: As in `unfold`.
    size: As in `unfold`.
    step: As in `unfold`.
  returns: A new tensor.
  example: |
    >>> flow.unfold_copy(flow.eye(2), 0, 2, 1)
    tensor([[[1., 0.],
             [0., 1.]]])

- name: unsqueeze_copy
  signature: "Tensor (Tensor input, Int32 dim) => UnsqueezeCopy"
  grad: composite
  doc: Returns what `unsqueeze` does, but in contiguous memory of its own.
  parameters:
    input: The input tensor.
    dim: As in `unsqueeze`.
  returns: A new tensor.
  example: |
    >>> flow.unsqueeze_copy(flow.eye(2), 0)
    tensor([[[1., 0.],
             [0., 1.]]])

- name: view_copy
  signature: "Tensor (Tensor input, Shape size) => ReshapeCopy"
  grad: composite
  doc: Returns what `view` does, but in contiguous memory of its own.
  parameters:
    input: The input tensor.
    size: As in `view`.
  returns: A new tensor.
  example: |
    >>> flow.view_copy(flow.eye(2), [4])
    tensor([1., 0., 0., 1.])

- name: split_with_sizes_copy
  signature: "TensorTuple (Tensor input, Shape split_sizes, Int32 dim=0) => SplitWithSizesCopy"
  grad: composite
  doc: Returns what `split_with_sizes` does, but in contiguous memory of its own.
  parameters:
    input: The input tensor.
    split_sizes: As in `split_with_sizes`.
    dim: As in `split_with_sizes`.
  returns: A tuple of new tensors.
  example: |
    >>> flow.split_with_sizes_copy(flow.eye(2), [1, 1])[0]
    tensor([[1., 0.]])

- name: unbind_copy
  signature: "TensorTuple (Tensor input, Int32 dim=0) => UnbindCopy"
  grad: composite
  doc: Returns what `unbind` does, but in contiguous memory of its own.
  parameters:
    input: The input tensor.
    dim: As in `unbind`.
  returns: A tuple of new tensors.
  example: |
    >>> flow.unbind_copy(flow.eye(2))[0]
    tensor([1., 0.])
