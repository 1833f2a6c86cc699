- name: empty
  signature: "Tensor (Shape... size, *, DataType dtype=None, Device device=None) => Empty"
  creates: constant
  memory_format: true
  doc: |
    Returns a tensor of the given shape whose elements are not initialized.

    The elements hold arbitrary values until you write to them.
  parameters: &sized
    size: &size The shape, as separate ints or as one sequence of ints.
    dtype: &float_dtype The dtype of the result. The default, None, means `flow.float32`.
    device: &device The device of the result. The default, None, means the CPU.
  returns: &new_tensor A new contiguous tensor of shape `size`.
  raises: &bad_size
    RuntimeError: >-
      A size is negative, or an option cannot be met, such as a GPU that is not available,
      `placement` without `sbp`, or `requires_grad` with an integer dtype.
  example: |
    >>> x = flow.empty(2, 3)
    >>> x.shape, x.dtype
    (oneflow.Size([2, 3]), oneflow.float32)

- name: zeros
  signature: "Tensor (Shape... size, *, DataType dtype=None, Device device=None) => Zeros"
  creates: constant
  doc: Returns a tensor of the given shape, filled with zeros.
  parameters: *sized
  returns: *new_tensor
  raises: *bad_size
  example: |
    >>> flow.zeros(2, 3)
    tensor([[0., 0., 0.],
            [0., 0., 0.]])
    >>> flow.zeros(2, dtype=flow.int8)
    tensor([0, 0], dtype=oneflow.int8)

- name: ones
  signature: "Tensor (Shape... size, *, DataType dtype=None, Device device=None) => Ones"
  creates: constant
  doc: Returns a tensor of the given shape, filled with ones.
  parameters: *sized
  returns: *new_tensor
  raises: *bad_size
  example: |
    >>> flow.ones(2, 3)
    tensor([[1., 1., 1.],
            [1., 1., 1.]])

- name: full
  signature: "Tensor (Shape size, Scalar fill_value, *, DataType dtype=None, Device device=None) => Full"
  creates: constant
  doc: Returns a tensor of the given shape, filled with `fill_value`.
  parameters:
    size: &size_sequence The shape, as a sequence of ints.
    fill_value: &fill_value >-
      The value of every element. It must be within the range of the dtype. For an integer dtype, a
      float is truncated toward zero.
    dtype: >-
      The dtype of the result. The default, None, follows the type of `fill_value`: bool, int64,
      float32 or complex64.
    device: *device
  returns: *new_tensor
  raises: &bad_size_or_value
    RuntimeError: >-
      A size is negative, the dtype cannot hold `fill_value`, or an option cannot be met, such as a
      GPU that is not available, `placement` without `sbp`, or `requires_grad` with an integer
      dtype.
  example: |
    >>> flow.full((2,), 7), flow.full((2,), 7.0), flow.full((2,), True)
    (tensor([7, 7]), tensor([7., 7.]), tensor([True, True]))

- name: empty_like
  signature: "Tensor (Tensor input, *, DataType dtype=None, Device device=None) => EmptyLike"
  creates: constant
  memory_format: true
  doc: |
    Returns a tensor with the shape of `input` whose elements are not initialized.

    The elements hold arbitrary values until you write to them.
  parameters: &like
    input: The tensor whose shape the result takes. Its values are not read.
    dtype: The dtype of the result. The default, None, means that of `input`.
    device: The device of the result. The default, None, means that of `input`.
  returns: &like_tensor >-
    A new tensor with the shape of `input`. Its dimensions are in the same order in memory as those
    of `input`. If `input` is a global tensor, the result is by default global on the same ranks:
    split like `input` if that is split, and otherwise broadcast (a full copy on each rank).
  raises: &bad_option
    RuntimeError: >-
      An option cannot be met, such as a GPU that is not available, `placement` without `sbp`, or
      `requires_grad` with an integer dtype.
  example: |
    >>> x = flow.empty_like(flow.ones(2, 3, dtype=flow.int8))
    >>> x.shape, x.dtype
    (oneflow.Size([2, 3]), oneflow.int8)

- name: zeros_like
  signature: "Tensor (Tensor input, *, DataType dtype=None, Device device=None) => ZerosLike"
  creates: constant
  memory_format: true
  doc: Returns a tensor with the shape of `input`, filled with zeros.
  parameters: *like
  returns: *like_tensor
  raises: *bad_option
  example: |
    >>> flow.zeros_like(flow.tensor([4, 5, 6]))
    tensor([0, 0, 0])

- name: ones_like
  signature: "Tensor (Tensor input, *, DataType dtype=None, Device device=None) => OnesLike"
  creates: constant
  memory_format: true
  doc: Returns a tensor with the shape of `input`, filled with ones.
  parameters: *like
  returns: *like_tensor
  raises: *bad_option
  example: |
    >>> flow.ones_like(flow.tensor([4, 5, 6]), dtype=flow.float32)
    tensor([1., 1., 1.])

- name: full_like
  signature: "Tensor (Tensor input, Scalar fill_value, *, DataType dtype=None, Device device=None) => FullLike"
  creates: constant
  memory_format: true
  doc: Returns a tensor with the shape of `input`, filled with `fill_value`.
  parameters:
    <<: *like
    fill_value: *fill_value
  returns: *like_tensor
  raises:
    RuntimeError: >-
      The dtype cannot hold `fill_value`, or an option cannot be met, such as a GPU that is not
      available, `placement` without `sbp`, or `requires_grad` with an integer dtype.
  example: |
    >>> flow.full_like(flow.zeros(3), 7)
    tensor([7., 7., 7.])

- name: arange
  signature:
    - "Tensor (Scalar end, *, DataType dtype=None, Device device=None) => ArangeFromZero"
    - "Tensor (Scalar start, Scalar end, Scalar step=1, *, DataType dtype=None, Device device=None) => Arange"
  creates: values
  doc: |
    Returns the values from `start` up to but not including `end`, in increments of `step`.

    With a floating-point `step`, rounding can add a last value that is about equal to `end`.
    Use `linspace` when the number of values matters.
  parameters:
    end: The end of the range, which is not included.
    dtype: >-
      The dtype of the result, which must be able to hold every value. The default, None, means
      `flow.float32` if `start`, `end` or `step` is a float, and otherwise `flow.int64`.
    device: *device
    start: The first value. It is 0 if only `end` is given.
    step: The difference between consecutive values, 1 by default. It may be negative.
  returns: A new 1-D tensor with `ceil((end - start) / step)` elements.
  raises:
    RuntimeError: >-
      `step` is 0 or leads away from `end`, an argument is not finite, the dtype cannot hold a
      value, or an option cannot be met, such as a GPU that is not available, `placement` without
      `sbp`, or `requires_grad` with an integer dtype.
    TypeError: >-
      `start`, `end` or `step` is complex.
    NotImplementedError: >-
      `dtype` is bool or complex.
  example: |
    >>> flow.arange(3)
    tensor([0, 1, 2])
    >>> flow.arange(1, 7, 2)
    tensor([1, 3, 5])
    >>> flow.arange(1, 0, -0.25)
    tensor([1.0000, 0.7500, 0.5000, 0.2500])

- name: linspace
  signature: "Tensor (Scalar start, Scalar end, Int64 steps, *, DataType dtype=None, Device device=None) => Linspace"
  creates: values
  doc: Returns `steps` evenly spaced values from `start` to `end`, including both.
  parameters:
    start: The first value.
    end: The last value.
    steps: The number of values. If it is 1, the result holds only `start`.
    dtype: >-
      The dtype of the result. The default, None, means `flow.float32`, or `flow.complex64` if
      `start` or `end` is complex. An integer dtype truncates the values toward zero.
    device: *device
  returns: A new 1-D tensor with `steps` elements.
  raises:
    RuntimeError: >-
      `steps` is negative, the dtype cannot hold `start` or `end`, or an option cannot be met, such
      as a GPU that is not available, `placement` without `sbp`, or `requires_grad` with an integer
      dtype.
    NotImplementedError: >-
      `dtype` is bool.
  example: |
    >>> flow.linspace(0, 1, 3)
    tensor([0.0000, 0.5000, 1.0000])

- name: eye
  signature: "Tensor (Int64 n, Int64 m=None, *, DataType dtype=None, Device device=None) => Eye"
  creates: values
  doc: Returns a matrix with ones on its main diagonal and zeros elsewhere.
  parameters:
    n: The number of rows.
    m: The number of columns. The default, None, means `n`, which gives the identity matrix.
    dtype: *float_dtype
    device: *device
  returns: A new contiguous tensor of shape `(n, m)`.
  raises: *bad_size
  example: |
    >>> flow.eye(2, 3)
    tensor([[1., 0., 0.],
            [0., 1., 0.]])

- name: new_empty
  signature: "Tensor (Tensor input, Shape... size, *, DataType dtype=None, Device device=None) => NewEmpty"
  function: false
  method: true
  creates: constant
  doc: |
    Returns an uninitialized tensor of the given shape, by default with this tensor's dtype and
    device.

    The elements hold arbitrary values until you write to them.
  parameters: &new
    input: The tensor on which the method is called. Its shape and values are not used.
    size: *size
    dtype: The dtype of the result. The default, None, means that of this tensor.
    device: The device of the result. The default, None, means that of this tensor.
  returns: &new_from_self >-
    A new contiguous tensor of shape `size`. If this tensor is global, the result is by default
    global on the same ranks, and broadcast (a full copy on each rank).
  raises: *bad_size
  example: |
    >>> x = flow.ones(1, dtype=flow.int8).new_empty(2, 3)
    >>> x.shape, x.dtype
    (oneflow.Size([2, 3]), oneflow.int8)

- name: new_zeros
  signature: "Tensor (Tensor input, Shape... size, *, DataType dtype=None, Device device=None) => NewZeros"
  function: false
  method: true
  creates: constant
  doc: Returns a tensor of zeros of the given shape, by default with this tensor's dtype and device.
  parameters: *new
  returns: *new_from_self
  raises: *bad_size
  example: |
    >>> flow.ones(1, dtype=flow.int8).new_zeros(3)
    tensor([0, 0, 0], dtype=oneflow.int8)

- name: new_ones
  signature: "Tensor (Tensor input, Shape... size, *, DataType dtype=None, Device device=None) => NewOnes"
  function: false
  method: true
  creates: constant
  doc: Returns a tensor of ones of the given shape, by default with this tensor's dtype and device.
  parameters: *new
  returns: *new_from_self
  raises: *bad_size
  example: |
    >>> flow.zeros(1, dtype=flow.float64).new_ones(3)
    tensor([1., 1., 1.], dtype=oneflow.float64)

- name: new_full
  signature: "Tensor (Tensor input, Shape size, Scalar fill_value, *, DataType dtype=None, Device device=None) => NewFull"
  function: false
  method: true
  creates: constant
  doc: |
    Returns a tensor of the given shape filled with `fill_value`, by default with this tensor's
    dtype and device.
  parameters:
    <<: *new
    size: *size_sequence
    fill_value: *fill_value
  returns: *new_from_self
  raises: *bad_size_or_value
  example: |
    >>> flow.zeros(1, dtype=flow.float64).new_full((3,), 7)
    tensor([7., 7., 7.], dtype=oneflow.float64)

- name: logspace
  signature: "Tensor (Scalar start, Scalar end, Int64 steps, Double base=10, *, DataType dtype=None, Device device=None) => Logspace"
  creates: values
  doc: Returns `base ** linspace(start, end, steps)`, computed in 64 bits.
  parameters:
    start: The first exponent.
    end: The last exponent.
    steps: The number of values.
    base: The base.
    dtype: The dtype. If it is None, the default dtype is used.
    device: The device. The default is the CPU.
  returns: A new vector of `steps` elements.
  example: |
    >>> flow.logspace(0, 2, 3)
    tensor([  1.,  10., 100.])

- name: scalar_tensor
  signature: "Tensor (Scalar s, *, DataType dtype=None, Device device=None) => ScalarTensor"
  creates: constant
  doc: Returns a 0-d tensor that holds `s`, in the default dtype unless another is given.
  parameters:
    s: The number.
    dtype: The dtype. If it is None, the default dtype is used.
    device: The device. The default is the CPU.
  returns: A new 0-d tensor.
  example: |
    >>> flow.scalar_tensor(3)
    tensor(3.)
