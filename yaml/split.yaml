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
    Views of pieces of one size, of which the last may be short, or of the sizes in a list.

    >>> flow.arange(3).split(2)
    (tensor([0, 1]), tensor([2]))

- name: chunk
  signature: "TensorTuple (Tensor input, Int64 chunks, Int32 dim=0) => Chunk"
  method: true
  views: input
  grad: composite
  doc: |
    `split`, by the least size that makes at most `chunks` pieces.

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
    Views of exactly `sections` pieces, the longer ones first, or of the slices between `indices`.

- name: hsplit
  signature:
    - "TensorTuple (Tensor input, Int64 sections) => HSplitInto"
    - "TensorTuple (Tensor input, Shape indices) => HSplitAt"
  method: true
  views: input
  grad: composite
  doc: |
    `tensor_split` along dimension 1, or along a vector. `sections` must divide its size.

    >>> flow.hsplit(flow.arange(4), [1])
    (tensor([0]), tensor([1, 2, 3]))

- name: vsplit
  signature:
    - "TensorTuple (Tensor input, Int64 sections) => VSplitInto"
    - "TensorTuple (Tensor input, Shape indices) => VSplitAt"
  method: true
  views: input
  grad: composite
  doc: |
    `tensor_split` along the first of at least two dimensions. `sections` must divide its size.

- name: unbind
  signature: "TensorTuple (Tensor input, Int32 dim=0) => Unbind"
  method: true
  views: input
  grad:
    input: Stack(grad, dim)
  sbp: unbind(dim)
  doc: A view of each slice along `dim`, without that dimension.
