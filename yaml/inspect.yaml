- name: dim
  aliases: [ndimension]
  signature: "Int64 (Tensor input) => Dim"
  function: false
  method: true
  sbp: composite
  doc: The number of dimensions.

- name: numel
  aliases: [nelement]
  signature: "Int64 (Tensor input) => Numel"
  method: true
  sbp: composite
  doc: The number of elements.

- name: _size
  signature: "Int64 (Tensor input, Int32 dim) => SizeAlong"
  sbp: composite
  doc: The size of one dimension.

- name: stride
  signature:
    - "Int64List (Tensor input) => AllStrides"
    - "Int64 (Tensor input, Int32 dim) => StrideAlong"
  function: false
  method: true
  sbp: composite
  doc: |
    The distance between neighbors, in elements, along each dimension or along `dim`. It may be
    negative or 0.

    >>> flow.empty(2, 3).T.stride()
    (1, 3)

- name: is_contiguous
  signature: "Bool (Tensor input) => IsRowMajor"
  function: false
  method: true
  sbp: composite
  doc: Whether the elements lie in row-major order, without gaps.

- name: is_floating_point
  signature: "Bool (Tensor input) => HasFloatDType"
  method: true
  sbp: composite
  doc: Whether the dtype is a real floating-point one.

- name: is_complex
  signature: "Bool (Tensor input) => HasComplexDType"
  method: true
  sbp: composite
  doc: Whether the dtype is a complex one.

- name: is_cuda
  signature: "Bool (Tensor input) => IsOnCuda"
  function: false
  attribute: true
  sbp: composite
  doc: Whether the tensor is on a GPU.

- name: ndim
  signature: "Int64 (Tensor input) => Ndim"
  function: false
  attribute: true
  sbp: composite
  doc: The number of dimensions.

- name: element_size
  signature: "Int64 (Tensor input) => ElementSize"
  function: false
  method: true
  sbp: composite
  doc: The bytes in one element.

- name: data_ptr
  signature: "Int64 (Tensor input) => DataAddress"
  function: false
  method: true
  sbp: local
  doc: The address of the element whose indices are all 0.

- name: _is_writable
  signature: "Bool (Tensor input) => HasWritableStorage"
  sbp: composite
  doc: Whether the memory may be written.

- name: item
  signature: "Scalar (Tensor input) => Item"
  function: false
  method: true
  doc: |
    The only element, as a Python number.

    >>> flow.ones(2, 3).sum().item()
    6.0
