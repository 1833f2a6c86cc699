- name: dim
  metadata: true
  aliases: [ndimension]
  signature: "Int64 (Tensor input) => Dim"
  function: false
  method: true
  sbp: composite
  doc: Returns the number of dimensions of the tensor.
  parameters: &method
    input: The tensor on which the method is called.
  returns: An int, which is 0 for a scalar tensor.
  example: |
    >>> flow.zeros(2, 3).dim(), flow.tensor(1.0).dim()
    (2, 0)

- name: numel
  metadata: true
  aliases: [nelement]
  signature: "Int64 (Tensor input) => Numel"
  method: true
  sbp: composite
  doc: Returns the number of elements in the tensor.
  parameters: &function
    input: The tensor to inspect.
  returns: >-
    An int, the product of the sizes. For a global tensor, it counts the whole tensor and not only
    this rank's piece.
  example: |
    >>> flow.zeros(2, 3).numel(), flow.tensor(1.0).numel()
    (6, 1)

- name: _size
  metadata: true
  signature: "Int64 (Tensor input, Int32 dim) => SizeAlong"
  sbp: composite
  doc: Returns the size of dimension `dim`. Implements `Tensor.size(dim)`.

- name: stride
  metadata: true
  signature:
    - "Int64List (Tensor input) => AllStrides"
    - "Int64 (Tensor input, Int32 dim) => StrideAlong"
  function: false
  method: true
  sbp: composite
  doc: |
    Returns the distance in memory between consecutive elements, along each dimension or along
    `dim`.

    Strides are counted in elements, not bytes. A stride is 0 along an expanded dimension.
    Unlike in PyTorch, it can be negative, after slicing with a negative step. A global tensor
    always reports the strides of a contiguous tensor.
  parameters:
    <<: *method
    dim: The dimension to report. A negative value counts from the end. Leave it out to get all.
  returns: A tuple with an int for each dimension, or one int if `dim` is given.
  raises:
    IndexError: >-
      `dim` is out of range, or is given for a 0-d tensor.
  example: |
    >>> x = flow.zeros(2, 3)
    >>> x.stride(), x.T.stride()
    ((3, 1), (1, 3))
    >>> x[::-1].stride(0)
    -3

- name: is_contiguous
  metadata: true
  signature:
    - "Bool (Tensor input) => IsRowMajor"
    - "Bool (Tensor input, *, String memory_format) => IsContiguousAs"
  function: false
  method: true
  sbp: composite
  doc: Returns whether the tensor's elements are stored without gaps, by default in row-major order.
  parameters:
    input: The tensor.
    memory_format: >-
      `flow.contiguous_format` for row-major order, or `flow.channels_last` or
      `flow.channels_last_3d` for a tensor of 4 or 5 dimensions whose second varies fastest.
  raises:
    RuntimeError: The format is not one of those.
  returns: A bool.
  example: |
    >>> x = flow.zeros(2, 3)
    >>> x.is_contiguous(), x.T.is_contiguous(), x[:, :2].is_contiguous()
    (True, False, False)

- name: is_floating_point
  metadata: true
  signature: "Bool (Tensor input) => HasFloatDType"
  method: true
  sbp: composite
  doc: Returns whether the tensor's dtype is float16, bfloat16, float32 or float64.
  parameters: *function
  returns: A bool, which is False for a complex tensor.
  example: |
    >>> flow.tensor(1.0).is_floating_point(), flow.tensor(1).is_floating_point()
    (True, False)

- name: is_complex
  metadata: true
  signature: "Bool (Tensor input) => HasComplexDType"
  method: true
  sbp: composite
  doc: Returns whether the tensor's dtype is complex64 or complex128.
  parameters: *function
  returns: A bool.
  example: |
    >>> flow.tensor(1j).is_complex(), flow.tensor(1.0).is_complex()
    (True, False)

- name: is_cuda
  metadata: true
  signature: "Bool (Tensor input) => IsOnCuda"
  function: false
  attribute: true
  sbp: composite
  doc: Tells whether the tensor is stored on a GPU.
  parameters: &attribute
    input: The tensor whose attribute is read.
  returns: A bool.
  example: |
    >>> flow.ones(2).is_cuda
    False
    >>> flow.ones(2, device="cuda").is_cuda  # doctest: +SKIP
    True

- name: ndim
  metadata: true
  signature: "Int64 (Tensor input) => Ndim"
  function: false
  attribute: true
  sbp: composite
  doc: Returns the number of dimensions of the tensor.
  parameters: *attribute
  returns: An int, which is 0 for a scalar tensor.
  example: |
    >>> flow.zeros(2, 3).ndim, flow.tensor(1.0).ndim
    (2, 0)

- name: element_size
  metadata: true
  signature: "Int64 (Tensor input) => ElementSize"
  function: false
  method: true
  sbp: composite
  doc: Returns the size of one element, in bytes.
  parameters: *method
  returns: An int.
  example: |
    >>> flow.zeros(3).element_size(), flow.zeros(3, dtype=flow.int8).element_size()
    (4, 1)

- name: data_ptr
  signature: "Int64 (Tensor input) => DataAddress"
  function: false
  method: true
  sbp: local
  doc: |
    Returns the memory address of the tensor's first element, the one whose indices are all 0.

    For a CUDA tensor, this is an address on the GPU. If a stride is negative, other elements
    lie at lower addresses.
  parameters: *method
  returns: An int.
  raises:
    RuntimeError: The tensor is a global tensor. Call `to_local` first.
  example: |
    >>> x = flow.zeros(3)
    >>> x[1:].data_ptr() - x.data_ptr()  # One float32 further.
    4

- name: item
  signature: "Scalar (Tensor input) => Item"
  function: false
  method: true
  doc: |
    Returns the value of a one-element tensor as a Python number.

    The tensor may have any number of dimensions. On a GPU, the call waits until the value has
    been computed. For a global tensor, every rank must call it unless each already holds a full
    copy.
  parameters: *method
  returns: A bool, int, float or complex, according to the dtype. Gradients do not flow through it.
  raises:
    RuntimeError: The tensor does not have exactly one element.
  example: |
    >>> flow.ones(2, 3).sum().item()
    6.0
    >>> flow.tensor([[7]]).item()
    7
