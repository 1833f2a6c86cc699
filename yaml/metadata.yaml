- name: itemsize
  metadata: true
  signature: "Int64 (Tensor input) => ItemSize"
  function: false
  attribute: true
  sbp: composite
  doc: Returns the size of one element in bytes, as `element_size()` does.
  parameters: &attribute
    input: The tensor whose attribute is read.
  returns: An int.
  example: |
    >>> flow.zeros(3, dtype=flow.float64).itemsize
    8

- name: nbytes
  metadata: true
  signature: "Int64 (Tensor input) => ByteCount"
  function: false
  attribute: true
  sbp: composite
  doc: Returns the number of elements times the size of one, in bytes.
  parameters: *attribute
  returns: >-
    An int. It counts each element of an expanded tensor, and the whole of a global tensor, so it
    may be more than the memory in use.
  raises:
    OverflowError: The tensor is expanded so far that the count does not fit in 64 bits.
  example: |
    >>> flow.zeros(2, 3, dtype=flow.int16).nbytes
    12

- name: is_cpu
  metadata: true
  signature: "Bool (Tensor input) => IsOnCpu"
  function: false
  attribute: true
  sbp: composite
  doc: Tells whether the tensor is stored in the CPU's memory.
  parameters: *attribute
  returns: A bool.
  example: |
    >>> flow.ones(2).is_cpu
    True

- name: is_sparse
  metadata: true
  signature: "Bool (Tensor input) => IsSparse"
  function: false
  attribute: true
  sbp: composite
  doc: Tells whether the tensor is sparse.
  parameters: *attribute
  returns: False, because every tensor is dense.
  example: |
    >>> flow.zeros(2).is_sparse
    False

- name: get_device
  metadata: true
  signature: "Int64 (Tensor input) => GpuIndexOf"
  method: true
  sbp: composite
  doc: Returns the number of the GPU that the tensor is stored on.
  parameters:
    input: The tensor to inspect.
  returns: An int, which is -1 for a tensor on the CPU.
  example: |
    >>> flow.ones(2).get_device()
    -1
    >>> flow.ones(2, device="cuda:0").get_device()  # doctest: +SKIP
    0

- name: storage_offset
  metadata: true
  signature: "Int64 (Tensor input) => StorageOffset"
  function: false
  method: true
  sbp: local
  doc: Returns how far the tensor's first element is from the start of the memory that it views.
  parameters:
    input: The tensor on which the method is called.
  returns: An int, which counts elements and not bytes.
  raises:
    RuntimeError: The tensor is a global tensor. Call `to_local` first.
  example: |
    >>> x = flow.zeros(2, 3)
    >>> x.storage_offset(), x[1, 1:].storage_offset()
    (0, 4)
