- name: to
  signature:
    - "Tensor (Tensor input, DataType dtype, /, Bool non_blocking=False, Bool copy=False) => ToDType"
    - "Tensor (Tensor input, Device device=None, DataType dtype=None, Bool non_blocking=False, Bool copy=False) => To"
    - "Tensor (Tensor input, Tensor other, Bool non_blocking=False, Bool copy=False) => ToLike"
  function: false
  method: true
  memory_format: true
  grad:
    - composite
    - input: grad
    - composite
  sbp:
    - composite
    - elementwise
    - composite
  doc: |
    Converts the tensor to another dtype, moves it to another device, or both.

    Conversion to a floating-point dtype rounds to the nearest value, and integers that are out
    of range wrap around. A floating-point value becomes an integer by truncation toward zero.
    It is then clamped to the range of int32 (or of int64, for that dtype) and wraps around into
    a narrower dtype, and NaN becomes 0. A complex value loses its imaginary part in a real
    dtype, and any nonzero value becomes True in bool.

    Gradients flow back through the conversion if both dtypes are floating-point or complex.
  parameters:
    input: &self The tensor on which the method is called.
    dtype: The dtype of the result. The default, None, keeps the tensor's dtype.
    non_blocking: &non_blocking >-
      If True, a copy from pinned memory (see `Tensor.pin_memory`) to a GPU is only queued, so
      synchronize before you write to the pinned tensor. Any other copy to or from the CPU waits
      until it is done, as all do by default.
    copy: If True, the result is a new tensor even when the dtype and device do not change.
    device: >-
      The device of the result, such as `"cpu"` or `"cuda:0"`. The default, None, keeps the tensor's
      device.
    other: A tensor whose dtype and device the result takes.
  returns: >-
    A copy with the same shape and the same order of dimensions in memory, or the tensor itself if
    nothing changes and `copy` is False.
  raises:
    RuntimeError: >-
      `device` is not a valid device, or is a GPU that is not available.
  example: |
    >>> x = flow.tensor([1.7, -1.7])
    >>> x.to(flow.int64)
    tensor([ 1, -1])
    >>> x.to("cpu") is x, x.to("cpu", copy=True) is x
    (True, False)

- name: cpu
  signature: "Tensor (Tensor input) => ToCpu"
  function: false
  method: true
  memory_format: true
  grad: composite
  doc: |
    Returns the tensor in CPU memory.

    A copy from a GPU waits until the data has arrived. Gradients flow back through it.
  parameters: &only_self
    input: *self
  returns: A copy with the same shape and dtype, or the tensor itself if it is already on the CPU.
  example: |
    >>> x = flow.ones(2, device="cuda" if flow.cuda.is_available() else "cpu")
    >>> x.cpu()
    tensor([1., 1.])

- name: cuda
  signature: "Tensor (Tensor input, Device device=None, Bool non_blocking=False) => ToCuda"
  function: false
  method: true
  memory_format: true
  grad: composite
  doc: |
    Returns the tensor in the memory of a GPU.

    Gradients flow back through the copy.
  parameters:
    input: *self
    device: >-
      The GPU, as a device, a string or an index. The default, None, means the GPU that the tensor
      is already on, or the current GPU for a CPU tensor.
    non_blocking: *non_blocking
  returns: A copy with the same shape and dtype, or the tensor itself if it is already on that GPU.
  raises:
    RuntimeError: >-
      `device` is not a CUDA device, or the GPU is not available.
  example: |
    >>> x = flow.ones(2)
    >>> x.cuda()  # doctest: +SKIP
    tensor([1., 1.], device='cuda:0')

- name: pin_memory
  signature: "Tensor (Tensor input) => PinMemory"
  function: false
  method: true
  grad:
    input: grad
  sbp: local
  doc: |
    Copies a CPU tensor into pinned (page-locked) memory.

    A GPU can read and write pinned memory while the CPU continues, which is what lets a copy
    with `non_blocking=True` run asynchronously. Pinning needs a GPU.
  parameters: *only_self
  returns: >-
    A pinned CPU copy with the same shape and dtype, or the tensor itself if it is already pinned.
  raises:
    RuntimeError: The tensor is on a GPU or is a global tensor, or no GPU is available.
  example: |
    >>> x = flow.ones(2)
    >>> x.pin_memory().is_pinned()  # doctest: +SKIP
    True

- name: is_pinned
  signature: "Bool (Tensor input) => IsPinned"
  function: false
  method: true
  sbp: composite
  doc: |
    Returns whether the tensor is in pinned (page-locked) CPU memory.

    Only memory from `Tensor.pin_memory` or `pin_memory=True` counts, and not memory that
    another library has pinned. A tensor with no elements is never pinned.
  parameters: *only_self
  returns: A bool.
  example: |
    >>> flow.ones(2).is_pinned()
    False
    >>> flow.ones(2, pin_memory=True).is_pinned()  # doctest: +SKIP
    True

- name: clone
  signature: "Tensor (Tensor input) => Clone"
  method: true
  memory_format: true
  grad:
    input: grad
  sbp: linear
  doc: |
    Returns a copy of the tensor.

    Gradients flow back through the copy. For a copy without autograd history, use
    `input.detach().clone()`.
  parameters:
    input: The tensor to copy.
  returns: >-
    A new tensor with the shape, dtype and device of `input`, and the same order of dimensions in
    memory. It is writable even if `input` is read-only.
  example: |
    >>> x = flow.zeros(2)
    >>> y = x.clone()
    >>> y += 1
    >>> x, y
    (tensor([0., 0.]), tensor([1., 1.]))

- name: contiguous
  signature:
    - "Tensor (Tensor input) => Contiguous"
    - "Tensor (Tensor input, *, String memory_format) => ContiguousAs"
  function: false
  method: true
  grad:
    - input: grad
    - composite
  sbp: [contiguous, composite]
  doc: Returns the tensor with its elements stored contiguously, by default in row-major order.
  parameters:
    input: The tensor.
    memory_format: >-
      `flow.contiguous_format` for row-major order, or `flow.channels_last` or
      `flow.channels_last_3d` for a tensor of 4 or 5 dimensions whose second varies fastest.
  raises:
    RuntimeError: The format is not one of those, or is for another number of dimensions.
  returns: >-
    The tensor itself if it is already contiguous, and otherwise a contiguous copy with the same
    shape and dtype.
  example: |
    >>> x = flow.zeros(2, 3)
    >>> x.contiguous() is x
    True
    >>> x.T.stride(), x.T.contiguous().stride()
    ((1, 3), (2, 1))

- name: bool
  signature: "Tensor (Tensor input) => ToBool"
  function: false
  method: true
  memory_format: true
  grad: composite
  doc: |
    Converts the tensor to `flow.bool`.

    Zero becomes False, and every other value, including NaN, becomes True.
  parameters: *only_self
  returns: >-
    A bool copy with the same shape and device, or the tensor itself if it already has that dtype.
  example: |
    >>> flow.tensor([0.0, 0.5, -2.0]).bool()
    tensor([False,  True,  True])

- name: byte
  signature: "Tensor (Tensor input) => ToUInt8"
  function: false
  method: true
  memory_format: true
  grad: composite
  doc: |
    Converts the tensor to `flow.uint8`.

    Floating-point values are truncated toward zero, NaN becomes 0, and complex values lose
    their imaginary part. Integers that are out of range wrap around. A floating-point value
    that is out of range is first clamped to the range of int32, and then wraps around like an
    integer.
  parameters: *only_self
  returns: >-
    A uint8 copy with the same shape and device, or the tensor itself if it already has that dtype.
  example: |
    >>> flow.tensor([7, 256, -1]).byte()
    tensor([  7,   0, 255], dtype=oneflow.uint8)

- name: char
  signature: "Tensor (Tensor input) => ToInt8"
  function: false
  method: true
  memory_format: true
  grad: composite
  doc: |
    Converts the tensor to `flow.int8`.

    Floating-point values are truncated toward zero, NaN becomes 0, and complex values lose
    their imaginary part. Integers that are out of range wrap around. A floating-point value
    that is out of range is first clamped to the range of int32, and then wraps around like an
    integer.
  parameters: *only_self
  returns: >-
    An int8 copy with the same shape and device, or the tensor itself if it already has that dtype.
  example: |
    >>> flow.tensor([127, 128]).char()
    tensor([ 127, -128], dtype=oneflow.int8)

- name: short
  signature: "Tensor (Tensor input) => ToInt16"
  function: false
  method: true
  memory_format: true
  grad: composite
  doc: |
    Converts the tensor to `flow.int16`.

    Floating-point values are truncated toward zero, NaN becomes 0, and complex values lose
    their imaginary part. Integers that are out of range wrap around. A floating-point value
    that is out of range is first clamped to the range of int32, and then wraps around like an
    integer.
  parameters: *only_self
  returns: >-
    An int16 copy with the same shape and device, or the tensor itself if it already has that dtype.
  example: |
    >>> flow.tensor([1.7, -1.7]).short()
    tensor([ 1, -1], dtype=oneflow.int16)

- name: int
  signature: "Tensor (Tensor input) => ToInt32"
  function: false
  method: true
  memory_format: true
  grad: composite
  doc: |
    Converts the tensor to `flow.int32`.

    Floating-point values are truncated toward zero, NaN becomes 0, and complex values lose
    their imaginary part. Floating-point values that are out of range are clamped to the range
    of int32, but integers wrap around.
  parameters: *only_self
  returns: >-
    An int32 copy with the same shape and device, or the tensor itself if it already has that dtype.
  example: |
    >>> flow.tensor([1.7, -1.7]).int()
    tensor([ 1, -1], dtype=oneflow.int32)

- name: long
  signature: "Tensor (Tensor input) => ToInt64"
  function: false
  method: true
  memory_format: true
  grad: composite
  doc: |
    Converts the tensor to `flow.int64`.

    Floating-point values are truncated toward zero, NaN becomes 0, and complex values lose
    their imaginary part. Values that are out of range are clamped to the range of int64.
  parameters: *only_self
  returns: >-
    An int64 copy with the same shape and device, or the tensor itself if it already has that dtype.
  example: |
    >>> flow.tensor([1.7, -1.7]).long()
    tensor([ 1, -1])

- name: half
  signature: "Tensor (Tensor input) => ToFloat16"
  function: false
  method: true
  memory_format: true
  grad: composite
  doc: |
    Converts the tensor to `flow.float16`.

    Values are rounded to the nearest float16, and those too large for it (its maximum is 65504)
    become infinite. Complex values lose their imaginary part.
  parameters: *only_self
  returns: >-
    A float16 copy with the same shape and device, or the tensor itself if it already has that
    dtype.
  example: |
    >>> flow.tensor([0.5, 2049.0, 1e5]).half().tolist()
    [0.5, 2048.0, inf]

- name: bfloat16
  signature: "Tensor (Tensor input) => ToBFloat16"
  function: false
  method: true
  memory_format: true
  grad: composite
  doc: |
    Converts the tensor to `flow.bfloat16`.

    Values are rounded to the nearest bfloat16, which has the range of float32 but only 8
    significant bits. Complex values lose their imaginary part.
  parameters: *only_self
  returns: >-
    A bfloat16 copy with the same shape and device, or the tensor itself if it already has that
    dtype.
  example: |
    >>> flow.tensor([100.0, 257.0]).bfloat16()
    tensor([100., 256.], dtype=oneflow.bfloat16)

- name: float
  signature: "Tensor (Tensor input) => ToFloat32"
  function: false
  method: true
  memory_format: true
  grad: composite
  doc: |
    Converts the tensor to `flow.float32`.

    Values are rounded to the nearest float32. Complex values lose their imaginary part.
  parameters: *only_self
  returns: >-
    A float32 copy with the same shape and device, or the tensor itself if it already has that
    dtype.
  example: |
    >>> flow.tensor([1, 2]).float()
    tensor([1., 2.])

- name: double
  signature: "Tensor (Tensor input) => ToFloat64"
  function: false
  method: true
  memory_format: true
  grad: composite
  doc: |
    Converts the tensor to `flow.float64`.

    Complex values lose their imaginary part.
  parameters: *only_self
  returns: >-
    A float64 copy with the same shape and device, or the tensor itself if it already has that
    dtype.
  example: |
    >>> flow.tensor([1, 2]).double()
    tensor([1., 2.], dtype=oneflow.float64)

- name: cfloat
  signature: "Tensor (Tensor input) => ToComplex64"
  function: false
  method: true
  memory_format: true
  grad: composite
  doc: Converts the tensor to `flow.complex64`, whose real and imaginary parts are float32.
  parameters: *only_self
  returns: >-
    A complex64 copy with the same shape and device, or the tensor itself if it already has that
    dtype.
  example: |
    >>> flow.tensor([1.0, 2.0]).cfloat()
    tensor([1.+0.j, 2.+0.j])

- name: cdouble
  signature: "Tensor (Tensor input) => ToComplex128"
  function: false
  method: true
  memory_format: true
  grad: composite
  doc: Converts the tensor to `flow.complex128`, whose real and imaginary parts are float64.
  parameters: *only_self
  returns: >-
    A complex128 copy with the same shape and device, or the tensor itself if it already has that
    dtype.
  example: |
    >>> flow.tensor([1.0, 2.0]).cdouble()
    tensor([1.+0.j, 2.+0.j], dtype=oneflow.complex128)

- name: type_as
  signature: "Tensor (Tensor input, Tensor other) => TypeAs"
  function: false
  method: true
  grad: composite
  doc: |
    Converts the tensor to the dtype of `other`, and moves it to the device of `other`.

    This is the same as `to(other)`, which describes how values are converted.
  parameters:
    input: *self
    other: A tensor whose dtype and device the result takes.
  returns: A copy with the same shape, or the tensor itself if it already has that dtype and device.
  example: |
    >>> flow.tensor([1, 2]).type_as(flow.ones(1, dtype=flow.float64))
    tensor([1., 2.], dtype=oneflow.float64)
