# These functors handle Python objects, so they are in python/binding/.

- name: tensor
  signature: "Tensor (Object data, *, DataType dtype=None, Device device=None, Placement placement=None, Sbp sbp=None, Bool requires_grad=False, Bool pin_memory=False) => CopyData"
  binding: true
  doc: |
    Creates a tensor from a copy of `data`.

    The result never shares memory with `data` and has no autograd history. To avoid the copy,
    use `as_tensor` or `from_numpy`.
  parameters:
    data: &data >-
      A number, nested sequences of numbers or arrays, a NumPy array with any strides, or a tensor.
      A Python number must be within the range of an integer dtype, but in a floating-point dtype it
      may round to infinity.
    dtype: &inferred_dtype >-
      The dtype of the result. With the default, None, an array or a tensor keeps its dtype, and
      Python's bools, ints, floats and complex numbers give bool, int64, float32 and complex64.
    device: &data_device >-
      The device of the result. The default, None, means the device that `data` is on, which is the
      CPU for numbers, sequences and NumPy arrays.
    placement: >-
      The ranks and device type that hold the result, which makes it a global tensor with the values
      of the first of those ranks. It needs `sbp`, and replaces `device`. With the default, None,
      the result is global only if `data` is.
    sbp: >-
      How a global result is distributed over `placement`: `flow.sbp.split(dim)`,
      `flow.sbp.broadcast` or `flow.sbp.partial_sum`. Leave it as None without a `placement`.
    requires_grad: &requires_grad >-
      Whether autograd records ops on the result. By default it does not.
    pin_memory: &pin_memory >-
      Whether to put a CPU result in page-locked memory, for asynchronous copies to a GPU. By
      default it is in ordinary memory.
  returns: A new leaf tensor with the shape of `data`.
  raises: &bad_data
    TypeError: >-
      `data` holds something other than numbers, mixes numbers and sequences at one depth, has a
      Python complex number for a floating-point dtype, or is a NumPy array that is masked or has an
      unsupported dtype.
    ValueError: >-
      Nested sequences have unequal lengths, or an int is beyond int64 and the dtype is an integer
      one.
    OverflowError: An int is too large even for float64.
    RuntimeError: >-
      An integer dtype cannot hold a number, or an option cannot be met, such as a GPU that is not
      available, `placement` without `sbp`, or `requires_grad` with an integer dtype.
  example: |
    >>> flow.tensor([[1, 2.5]])
    tensor([[1.0000, 2.5000]])
    >>> flow.tensor(np.array([1.0, 2.0]))
    tensor([1., 2.], dtype=oneflow.float64)

- name: as_tensor
  signature: "Tensor (Object data, DataType dtype=None, Device device=None) => ShareData"
  binding: true
  doc: |
    Converts `data` to a tensor, sharing its memory where possible.

    The data is copied if it consists of Python numbers, if the dtype or device changes, or if
    an array's memory cannot be shared (for example, because of its byte order). A tensor keeps
    its autograd history. Autograd does not notice writes that another library makes to shared
    memory.
  parameters:
    data: >-
      A tensor, a NumPy array, any object with `__dlpack__` or `__cuda_array_interface__`, a number,
      or nested sequences.
    dtype: *inferred_dtype
    device: *data_device
  returns: >-
    A tensor with the shape of `data`. It is `data` itself if that is already a tensor with the
    requested dtype and device.
  raises:
    TypeError: >-
      `data` holds something other than numbers, mixes numbers and sequences at one depth, has a
      Python complex number for a floating-point dtype, is a NumPy array that is masked or has an
      unsupported dtype, or is a sequence with a tensor that requires a gradient.
    RuntimeError: An integer dtype cannot hold a number, or `device` is a GPU that is not available.
    BufferError: >-
      `data` has `__dlpack__`, but cannot be imported through DLPack.
    <<: *bad_data
  example: |
    >>> array = np.zeros(2, dtype=np.float32)
    >>> x = flow.as_tensor(array)
    >>> array[0] = 5
    >>> x
    tensor([5., 0.])
    >>> flow.as_tensor(x) is x
    True

- name: from_numpy
  signature: "Tensor (Object ndarray) => FromNumpy"
  binding: true
  doc: |
    Returns a tensor that shares the memory of a NumPy array.

    A write to either one is visible in the other, but autograd does not notice writes made
    through the array. Unlike in PyTorch, negative strides are supported, and a read-only array
    gives a read-only tensor. For an array whose memory cannot be shared, use `flow.tensor`,
    which copies.
  parameters:
    ndarray: The array to share.
  returns: A CPU tensor with the array's shape, dtype and memory layout.
  raises:
    TypeError: The array is masked, or has a dtype that tensors lack, such as datetime64 or object.
    ValueError: >-
      The memory cannot be shared, because its byte order is not native, it is not aligned, or a
      stride is not a multiple of the element size. The message says which.
  example: |
    >>> array = np.arange(3)
    >>> x = flow.from_numpy(array[::-1])
    >>> x
    tensor([2, 1, 0])
    >>> x[0] = 9
    >>> array
    array([0, 1, 9])

- name: from_dlpack
  signature: "Tensor (Object x, *, Device device=None, Bool copy=None) => FromDlpack"
  binding: true
  doc: |
    Returns a tensor that shares the memory of another library's array, through the DLPack
    protocol.

    Read-only memory gives a read-only tensor. Autograd does not notice writes that the other
    library makes.
  parameters:
    x: >-
      An object with `__dlpack__`, such as a PyTorch tensor or a NumPy or CuPy array, or a DLPack
      capsule. A capsule can be used only once.
    device: The device of the result. The default, None, means the device of `x`.
    copy: >-
      True always copies, and False never does. The default, None, copies only if that is needed,
      such as to reach another device.
  returns: A tensor with the shape and dtype of `x`, and no autograd history.
  raises:
    BufferError: >-
      The dtype or device of `x` is not supported, `copy` is False but `device` needs a copy, or `x`
      refuses to be exported, as a tensor that requires a gradient does.
    RuntimeError: The capsule has already been used, or `device` is a GPU that is not available.
  example: |
    >>> array = np.zeros(2, dtype=np.float32)
    >>> x = flow.from_dlpack(array)
    >>> array[0] = 5
    >>> x
    tensor([5., 0.])

- name: tolist
  signature: "Object (Tensor input) => ToList"
  function: false
  method: true
  binding: true
  grad: manual
  doc: |
    Returns the tensor's elements as nested lists of Python numbers.

    It works on any device, and on a tensor that requires a gradient. For a global tensor it
    returns all the elements, so every rank must call it unless each already holds a full copy.
  parameters:
    input: &self The tensor on which the method is called.
  returns: >-
    New lists, nested once for each dimension, of bools, ints, floats or complex numbers. A 0-d
    tensor gives a single number.
  example: |
    >>> flow.arange(4).view(2, 2).tolist()
    [[0, 1], [2, 3]]
    >>> flow.tensor(2.5).tolist()
    2.5

- name: _deepcopy
  signature: "Tensor (Tensor input, Object memo) => DeepCopy"
  binding: true
  grad: manual
  doc: Copies a tensor for `copy.deepcopy`. Tensors that share memory still do so in the copy.

- name: _numpy
  signature: "Object (Tensor input) => ToNumpy"
  binding: true
  grad: manual
  doc: Implements `Tensor.numpy`.

- name: __dlpack__
  signature: "Object (Tensor input, *, Int64 stream=None, Shape max_version=None, Shape dl_device=None, Bool copy=None) => ToDlpack"
  function: false
  method: true
  binding: true
  grad: manual
  doc: |
    Exports the tensor as a DLPack capsule, so that another library can share its memory.

    Functions such as `np.from_dlpack` and `torch.from_dlpack` call this method for you. Some
    libraries crash on negative strides, so a tensor that has them is copied unless `copy` is
    False.
  parameters:
    input: *self
    stream: >-
      The CUDA stream on which the consumer will use the data, which is made to wait for the work
      that produces it. The default, None, means CUDA's legacy default stream, and -1 skips the
      synchronization. On the CPU, leave it as None.
    max_version: >-
      The newest DLPack version that the consumer supports, as `(major, minor)`. The default, None,
      gives the unversioned format from before 1.0, which cannot mark memory as read-only.
    dl_device: >-
      The device to export to, as a DLPack `(type, index)` pair. The default, None, means the
      tensor's own device.
    copy: >-
      True always copies, and False never does. The default, None, copies only to reach another
      device or to avoid negative strides.
  returns: A `PyCapsule` that can be consumed once.
  raises:
    BufferError: >-
      The tensor requires a gradient or is a global tensor; it is read-only, is not copied, and
      `max_version` is below 1.0 or None; or `dl_device` is not supported, or needs a copy although
      `copy` is False.
    ValueError: >-
      `stream` is not valid for the device, or `max_version` or `dl_device` is not a pair.
  example: |
    >>> x = flow.zeros(2)
    >>> array = np.from_dlpack(x)  # Calls x.__dlpack__().
    >>> x += 1
    >>> array
    array([1., 1.], dtype=float32)

- name: __dlpack_device__
  metadata: true
  signature: "Int64List (Tensor input) => DlpackDevice"
  function: false
  method: true
  binding: true
  doc: Returns the tensor's device in the numbering of the DLPack protocol.
  parameters:
    input: *self
  returns: A tuple `(type, index)` of ints. The type is 1 for the CPU and 2 for CUDA.
  example: |
    >>> flow.ones(2).__dlpack_device__()
    (1, 0)

- name: _cuda_array_interface
  signature: "Object (Tensor input) => ToCudaArrayInterface"
  binding: true
  grad: manual
  doc: |
    Returns the dict that describes a GPU tensor to other libraries. Implements
    `Tensor.__cuda_array_interface__`.

- name: nonzero
  signature: "Object (Tensor input, *, Bool as_tuple=False) => NonzeroInEitherForm"
  method: true
  out: true
  binding: true
  grad: manual
  doc: |
    Returns the indices of the nonzero elements, in row-major order.

    NaN counts as nonzero. The size of the result depends on the data, so on a GPU the call
    waits for the device.
  parameters:
    input: The tensor to search.
    as_tuple: >-
      If True, the result is a tuple that can be used directly as an index into `input`. By default
      it is a single matrix.
  returns: >-
    For `n` nonzero elements, a new int64 tensor of shape `(n, input.ndim)` with one row for each.
    With `as_tuple`, a tuple of int64 tensors of shape `(n,)`, one for each dimension (a 0-d input
    counts as 1-D).
  example: |
    >>> x = flow.tensor([[0, 7, 0], [0, 0, 8]])
    >>> x.nonzero()
    tensor([[0, 1],
            [1, 2]])
    >>> x[x.nonzero(as_tuple=True)]
    tensor([7, 8])

- name: new_tensor
  metadata: true
  signature: "Tensor (Tensor input, Object data, *, DataType dtype=None, Device device=None, Placement placement=None, Sbp sbp=None, Bool requires_grad=False, Bool pin_memory=False) => NewTensor"
  function: false
  method: true
  binding: true
  grad: manual
  doc: |
    Creates a tensor from a copy of `data`, by default with this tensor's dtype and device.

    The result never shares memory with `data` and has no autograd history.
  parameters:
    input: The tensor on which the method is called. Its shape and values are not used.
    data: *data
    dtype: The dtype of the result. The default, None, means that of this tensor.
    device: The device of the result. The default, None, means that of this tensor.
    placement: >-
      The ranks and device type that hold the result, which makes it a global tensor with the values
      of the first of those ranks. It replaces `device`. The default, None, means this tensor's
      ranks if it is global.
    sbp: >-
      How a global result is distributed over its ranks: `flow.sbp.split(dim)`, `flow.sbp.broadcast`
      or `flow.sbp.partial_sum`. The default, None, means broadcast (a full copy on each rank) if
      this tensor is global.
    requires_grad: *requires_grad
    pin_memory: *pin_memory
  returns: A new leaf tensor with the shape of `data`.
  raises: *bad_data
  example: |
    >>> flow.ones(1, dtype=flow.float64).new_tensor([1, 2])
    tensor([1., 2.], dtype=oneflow.float64)
