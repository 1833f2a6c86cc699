- name: as_strided
  signature: "Tensor (Tensor input, Shape size, Shape stride, Int64 storage_offset=None) => AsStrided"
  method: true
  views: input
  grad: composite
  doc: |
    Returns a view of the storage of `input` with any shape and strides.

    Only the elements that `input` itself has receive a gradient. The storage of a global tensor is
    taken to be its elements in row-major order.
  parameters:
    input: The input tensor.
    size: The shape.
    stride: For each dimension, the distance in memory between its elements. None may be negative.
    storage_offset: >-
      The position of the first element in the storage. The default is that of `input`.
  returns: A view of the same storage.
  raises:
    RuntimeError: The elements would lie outside the storage, or a stride is negative.
  example: |
    >>> flow.arange(4).as_strided([3, 2], [1, 1])
    tensor([[0, 1],
            [1, 2],
            [2, 3]])

- name: _restride
  signature: "Tensor (Tensor input, Shape input_stride, Shape size, Shape stride, Int64 offset) => Restride"
  views: input
  grad:
    input: RestrideGrad(grad, input.spec, input_stride, stride, offset)
  doc: >-
    Like `as_strided`, but `offset` counts from the first element of `input`, whose own strides are
    given for the gradient's sake.

- name: as_strided_scatter
  signature: "Tensor (Tensor input, Tensor src, Shape size, Shape stride, Int64 storage_offset=None) => AsStridedScatter"
  method: true
  grad: composite
  doc: |
    Returns a contiguous copy of `input` in which `src` replaces the part that `as_strided` would
    view.
  parameters:
    input: The input tensor.
    src: The new values, with the shape `size` and the dtype of `input`.
    size: The shape.
    stride: For each dimension, the distance in memory between its elements. None may be negative.
    storage_offset: The position of the part's first element in the copy. The default is 0.
  returns: A new tensor with the shape and dtype of `input`.
  raises:
    RuntimeError: The elements would lie outside the storage, or a stride is negative.
  example: |
    >>> flow.zeros(4).as_strided_scatter(flow.ones(2), [2], [3])
    tensor([1., 0., 0., 1.])

- name: empty_strided
  signature: "Tensor (Shape size, Shape stride, *, DataType dtype=None, Device device=None) => EmptyStrided"
  creates: values
  doc: Returns an uninitialized tensor with these strides.
  parameters:
    size: The shape.
    stride: For each dimension, the distance in memory between its elements. None may be negative.
    dtype: The dtype. If it is None, the default dtype is used.
    device: The device. The default is the CPU.
  returns: A new tensor whose elements are not initialized.
  example: |
    >>> flow.empty_strided([2, 3], [1, 2]).stride()
    (1, 2)

- name: new_empty_strided
  signature: "Tensor (Tensor input, Shape size, Shape stride, *, DataType dtype=None, Device device=None) => NewEmptyStrided"
  method: true
  function: false
  creates: values
  doc: Returns an uninitialized tensor with these strides, and the dtype and device of `input`.
  parameters:
    input: The tensor whose dtype and device are the defaults.
    size: The shape.
    stride: For each dimension, the distance in memory between its elements. None may be negative.
    dtype: Another dtype.
    device: Another device.
  returns: A new tensor whose elements are not initialized.
  example: |
    >>> flow.ones(1).new_empty_strided([2, 3], [1, 2]).stride()
    (1, 2)

- name: empty_permuted
  signature: "Tensor (Shape size, Int32List physical_layout, *, DataType dtype=None, Device device=None) => EmptyPermuted"
  creates: values
  doc: Returns an uninitialized tensor whose dimensions lie in memory in the given order.
  parameters:
    size: The shape.
    physical_layout: Each dimension once, from the outermost in memory to the innermost.
    dtype: The dtype. If it is None, the default dtype is used.
    device: The device. The default is the CPU.
  returns: A new tensor whose elements are not initialized.
  example: |
    >>> flow.empty_permuted([2, 3], [1, 0]).stride()
    (1, 2)
