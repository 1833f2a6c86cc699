# The shape of a C++ Tensor never changes, so these methods exist only in Python.

- name: squeeze_
  signature: "Tensor (Tensor input, Int32List... dim=None) => SqueezeInPlace"
  <<: &method {function: false, method: true, binding: true, grad: manual}
  doc: Removes dimensions of size 1 from the tensor itself, as `squeeze` does for a view.
  parameters:
    input: &self The tensor on which the method is called.
    dim: >-
      The dimensions to remove, as separate ints or as one sequence. Those whose size is not 1 are
      kept. The default, None, removes all dimensions of size 1.
  returns: &itself The tensor itself.
  raises: &view_errors
    IndexError: A dimension is out of range.
    RuntimeError: >-
      The tensor is a leaf that requires a gradient and ops are being recorded, or it has a
      `grad_fn` and they are not.
  example: |
    >>> x = flow.zeros(1, 3, 1)
    >>> x.squeeze_(0) is x, x.shape
    (True, oneflow.Size([3, 1]))

- name: unsqueeze_
  signature: "Tensor (Tensor input, Int32 dim) => UnsqueezeInPlace"
  <<: *method
  doc: Inserts a dimension of size 1 into the tensor itself, as `unsqueeze` does for a view.
  parameters:
    input: *self
    dim: The position of the new dimension. A negative value counts from the end.
  returns: *itself
  raises: *view_errors
  example: |
    >>> flow.tensor([1, 2]).unsqueeze_(0)
    tensor([[1, 2]])

- name: transpose_
  aliases: [swapdims_]
  signature: "Tensor (Tensor input, Int32 dim0, Int32 dim1) => TransposeInPlace"
  <<: *method
  doc: Swaps two dimensions of the tensor itself. No element moves in memory.
  parameters:
    input: *self
    dim0: &first The first dimension to swap. A negative value counts from the end.
    dim1: &second The second dimension to swap. A negative value counts from the end.
  returns: *itself
  raises: *view_errors
  example: |
    >>> flow.zeros(2, 3, 4).transpose_(0, 2).shape
    oneflow.Size([4, 3, 2])

- name: swapaxes_
  signature: "Tensor (Tensor input, Int32 axis0, Int32 axis1) => SwapAxesInPlace"
  <<: *method
  doc: Does the same as `transpose_`, with NumPy's names for the parameters.
  parameters:
    input: *self
    axis0: *first
    axis1: *second
  returns: *itself
  raises: *view_errors
  example: |
    >>> flow.zeros(2, 3, 4).swapaxes_(0, 1).shape
    oneflow.Size([3, 2, 4])

- name: t_
  signature: "Tensor (Tensor input) => TransposeMatrixInPlace"
  <<: *method
  doc: Transposes the matrix itself. A tensor of fewer than 2 dimensions stays as it is.
  parameters:
    input: *self
  returns: *itself
  raises:
    RuntimeError: The tensor has more than 2 dimensions, or `transpose_` would refuse it.
  example: |
    >>> flow.tensor([[1, 2]]).t_()
    tensor([[1],
            [2]])

- name: resize_
  signature: "Tensor (Tensor input, Shape... size) => ResizeInPlace"
  <<: *method
  doc: |
    Gives the tensor another shape, which may have another number of elements.

    Unless the shape is the same, the tensor becomes contiguous, and takes its elements from memory
    in order, starting at its first element. Its old strides are ignored, so use `reshape` to keep
    the values of a tensor that is not contiguous. If the memory is too small, the tensor moves to
    a larger block, whose extra elements are 0.
  parameters:
    input: *self
    size: The new shape, as separate ints or as one sequence.
  returns: *itself
  raises: &resize_errors
    RuntimeError: >-
      The shape would change, and the tensor is global, requires a gradient or has a `grad`. Or it
      would have to move, and a view, an array, a graph or another thread is using its memory.
  example: |
    >>> x = flow.arange(6)
    >>> x.resize_(2, 2)
    tensor([[0, 1],
            [2, 3]])
    >>> x.resize_(8)
    tensor([0, 1, 2, 3, 4, 5, 0, 0])

- name: resize_as_
  signature: "Tensor (Tensor input, Tensor the_template) => ResizeAsInPlace"
  <<: *method
  doc: Calls `resize_` with the shape of another tensor.
  parameters:
    input: *self
    the_template: The tensor whose shape is taken.
  returns: *itself
  raises: *resize_errors
  example: |
    >>> flow.empty(0).resize_as_(flow.ones(2, 3)).shape
    oneflow.Size([2, 3])

- name: set_
  signature: "Tensor (Tensor input, Tensor source=None) => SetInPlace"
  <<: *method
  doc: |
    Makes the tensor use the memory, shape and strides of `source`.

    Its views keep the old memory. The call is not recorded, so the two tensors are then related as
    `source.detach()` is to `source`.
  parameters:
    input: *self
    source: A tensor of the same dtype and device. By default, a new one with no elements.
  returns: *itself
  raises:
    RuntimeError: >-
      The dtypes or devices differ, either tensor is global, or either requires a gradient while
      ops are being recorded. Or the tensor has a `grad_fn`, or a `grad` that would no longer fit.
  example: |
    >>> x, y = flow.zeros(1), flow.ones(2)
    >>> x.set_(y).add_(1)
    tensor([2., 2.])
    >>> y
    tensor([2., 2.])
