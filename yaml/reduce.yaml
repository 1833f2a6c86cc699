- name: sum
  aliases: [reduce_sum]
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False, *, DataType dtype=None) => ReduceSum"
  method: true
  grad:
    input: SumGrad(grad, input.shape, dim, keepdim)
  sbp: reduce
  doc: |
    Returns the sum of the elements of `input` over the given dimensions.

    The sum of no elements is 0. An integer sum that overflows wraps around.
  parameters: &total_parameters
    input: The input tensor.
    dim: &dim >-
      The dimension or dimensions to reduce. None (the default) and an empty list both mean all
      dimensions.
    keepdim: &keepdim >-
      Whether each reduced dimension stays in the result with size 1. By default it is removed.
    dtype: >-
      The dtype of the result. Each element is converted to it first. By default integers and bools
      become int64, and other dtypes are kept.
  returns: &total_result >-
    A new tensor. Its shape is that of `input` without the reduced dimensions, or with size 1 in
    them if `keepdim` is true. Its dtype is `dtype` if that is given, int64 for an integer or bool
    input, and the dtype of `input` otherwise.
  raises: &dim_errors
    IndexError: A dimension in `dim` is out of range.
    RuntimeError: &repeated_dim A dimension appears more than once in `dim`.
  example: |
    >>> x = flow.tensor([[1, 5], [4, 2]])
    >>> flow.sum(x)
    tensor(12)
    >>> flow.sum(x, dim=0)
    tensor([5, 7])

- name: amax
  aliases: [reduce_max]
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False) => ReduceMax"
  method: true
  grad:
    input: ExtremumGrad(grad, input, result, dim, keepdim)
  sbp: reduce
  doc: |
    Returns the largest value of `input` over the given dimensions.

    The result is NaN if any of the reduced elements is NaN. Elements that tie for the largest value
    share the gradient equally. If there are NaNs, they share it, whereas PyTorch gives every
    element a NaN gradient.
  parameters: &extremum_parameters
    input: The input tensor, which must not be complex.
    dim: *dim
    keepdim: *keepdim
  returns: &extremum_result >-
    A new tensor with the dtype of `input`. Its shape is that of `input` without the reduced
    dimensions, or with size 1 in them if `keepdim` is true.
  raises: &extremum_errors
    IndexError: A dimension in `dim` is out of range or has size 0.
    RuntimeError: >-
      A dimension appears more than once in `dim`, or `input` is empty and `dim` names no dimension.
    NotImplementedError: &complex_input "`input` is complex."
  example: |
    >>> flow.amax(flow.tensor([[1, 5], [4, 2]]), dim=1)
    tensor([5, 4])

- name: amin
  aliases: [reduce_min]
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False) => ReduceMin"
  method: true
  grad:
    input: ExtremumGrad(grad, input, result, dim, keepdim)
  sbp: reduce
  doc: |
    Returns the smallest value of `input` over the given dimensions.

    The result is NaN if any of the reduced elements is NaN. Elements that tie for the smallest
    value share the gradient equally. If there are NaNs, they share it, whereas PyTorch gives every
    element a NaN gradient.
  parameters: *extremum_parameters
  returns: *extremum_result
  raises: *extremum_errors
  example: |
    >>> flow.amin(flow.tensor([[1, 5], [4, 2]]), dim=1, keepdim=True)
    tensor([[1],
            [2]])

- name: max
  signature:
    - "Tensor (Tensor input) => MaxOfAll"
    - "(Tensor values, Tensor indices) (Tensor input, Int32List[1]? dim, Bool keepdim=False) => MaxAlong"
    - "Tensor (Tensor input, Tensor other) => MaxOfTwo"
  method: true
  grad:
    - composite
    - input: PickedGrad(grad[0], input.shape, result[1], dim, keepdim)
    - composite
  sbp:
    - composite
    - reduce
    - composite
  doc: |
    Returns the largest element of `input`, the largest values along `dim` with their indices, or
    the elementwise maximum of two tensors.

    A NaN counts as the largest value, so it propagates to the result. With `dim`, the index is that
    of the first occurrence, and only that element receives the gradient. In the other two forms,
    tied elements share the gradient equally.

    Unlike in PyTorch, `dim` can name several dimensions. The index then counts through them as if
    they were flattened in row-major order, whatever their order in `dim`.
  parameters: &max_parameters
    <<: *extremum_parameters
    dim: The dimension or dimensions to reduce. None and an empty list both mean all dimensions.
    other: A tensor to compare with `input` element by element. The two must broadcast together.
  returns: &with_indices_result >-
    With `input` alone, a new 0-d tensor with its dtype. With `dim`, a named tuple
    `(values, indices)` of new tensors, where `values` has the dtype of `input` and `indices` is
    int64. Both have the shape of `input` without the reduced dimensions, or with size 1 in them if
    `keepdim` is true. With `other`, a new tensor with the broadcast shape and the promoted dtype of
    the two inputs.
  raises: &max_errors
    IndexError: A dimension in `dim` is out of range or has size 0.
    RuntimeError: >-
      A dimension appears more than once in `dim`, or `input` is empty and is reduced without naming
      a dimension. With `other`, the shapes do not broadcast or the tensors are on different
      devices.
    NotImplementedError: "`input` or `other` is complex."
  example: |
    >>> x = flow.tensor([[1, 5], [4, 4]])
    >>> flow.max(x)
    tensor(5)
    >>> values, indices = flow.max(x, dim=1)
    >>> values, indices
    (tensor([5, 4]), tensor([1, 0]))
    >>> flow.max(x[0], x[1])
    tensor([4, 5])

- name: min
  signature:
    - "Tensor (Tensor input) => MinOfAll"
    - "(Tensor values, Tensor indices) (Tensor input, Int32List[1]? dim, Bool keepdim=False) => MinAlong"
    - "Tensor (Tensor input, Tensor other) => MinOfTwo"
  method: true
  grad:
    - composite
    - input: PickedGrad(grad[0], input.shape, result[1], dim, keepdim)
    - composite
  sbp:
    - composite
    - reduce
    - composite
  doc: |
    Returns the smallest element of `input`, the smallest values along `dim` with their indices, or
    the elementwise minimum of two tensors.

    A NaN counts as the smallest value, so it propagates to the result. With `dim`, the index is
    that of the first occurrence, and only that element receives the gradient. In the other two
    forms, tied elements share the gradient equally.

    Unlike in PyTorch, `dim` can name several dimensions. The index then counts through them as if
    they were flattened in row-major order, whatever their order in `dim`.
  parameters: *max_parameters
  returns: *with_indices_result
  raises: *max_errors
  example: |
    >>> x = flow.tensor([[3, 5], [1, 4]])
    >>> flow.min(x)
    tensor(1)
    >>> values, indices = flow.min(x, dim=1)
    >>> values, indices
    (tensor([3, 1]), tensor([0, 0]))
    >>> flow.min(x, dim=[0, 1]).indices
    tensor(2)

- name: argmax
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False) => ArgMax"
  method: true
  grad: none
  sbp: reduce
  doc: |
    Returns the indices of the largest values of `input` over the given dimensions.

    If values tie, the index is that of the first one. A NaN counts as the largest value. Without
    `dim`, the result is an index into the flattened input. Unlike in PyTorch, `dim` can name
    several dimensions. The index then counts through them as if they were flattened in row-major
    order, whatever their order in `dim`.
  parameters: *extremum_parameters
  returns: &int64_result >-
    A new int64 tensor. Its shape is that of `input` without the reduced dimensions, or with size 1
    in them if `keepdim` is true.
  raises: &position_errors
    IndexError: A dimension in `dim` is out of range, or a reduced dimension has size 0.
    RuntimeError: *repeated_dim
    NotImplementedError: *complex_input
  example: |
    >>> x = flow.tensor([[1, 3, 3], [7, 2, 0]])
    >>> flow.argmax(x, dim=1)
    tensor([1, 0])
    >>> flow.argmax(x)
    tensor(3)

- name: argmin
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False) => ArgMin"
  method: true
  grad: none
  sbp: reduce
  doc: |
    Returns the indices of the smallest values of `input` over the given dimensions.

    If values tie, the index is that of the first one. A NaN counts as the smallest value. Without
    `dim`, the result is an index into the flattened input. Unlike in PyTorch, `dim` can name
    several dimensions. The index then counts through them as if they were flattened in row-major
    order, whatever their order in `dim`.
  parameters: *extremum_parameters
  returns: *int64_result
  raises: *position_errors
  example: |
    >>> x = flow.tensor([[3, 1, 1], [7, 2, 0]])
    >>> flow.argmin(x, dim=1)
    tensor([1, 2])
    >>> flow.argmin(x)
    tensor(5)

- name: nanmax
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False) => ReduceNanMax"
  method: true
  grad:
    input: NanExtremumGrad(grad, input, result, dim, keepdim)
  sbp: reduce
  doc: |
    Returns the largest value of `input` over the given dimensions, ignoring NaNs.

    The result is NaN only if all the reduced elements are NaN, as in NumPy's `nanmax`. Elements
    that tie for the largest value share the gradient equally, and a NaN gets none.
  parameters: *extremum_parameters
  returns: *extremum_result
  raises: *extremum_errors
  example: |
    >>> flow.nanmax(flow.tensor([[1.0, np.nan], [np.nan, np.nan]]), dim=1)
    tensor([1., nan])

- name: nanmin
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False) => ReduceNanMin"
  method: true
  grad:
    input: NanExtremumGrad(grad, input, result, dim, keepdim)
  sbp: reduce
  doc: |
    Returns the smallest value of `input` over the given dimensions, ignoring NaNs.

    The result is NaN only if all the reduced elements are NaN, as in NumPy's `nanmin`. Elements
    that tie for the smallest value share the gradient equally, and a NaN gets none.
  parameters: *extremum_parameters
  returns: *extremum_result
  raises: *extremum_errors
  example: |
    >>> flow.nanmin(flow.tensor([[1.0, np.nan], [np.nan, np.nan]]), dim=1)
    tensor([1., nan])

- name: aminmax
  signature: "(Tensor min, Tensor max) (Tensor input, Int32List[1] dim=None, Bool keepdim=False) => ReduceMinAndMax"
  method: true
  grad:
    input: >-
      ExtremumGrad(grad[0], input, result[0], dim, keepdim)
      + ExtremumGrad(grad[1], input, result[1], dim, keepdim)
  sbp: reduce
  doc: |
    Returns the smallest and the largest value of `input` over the given dimensions.

    Both are found in one pass over the data, and both are NaN if any of the reduced elements is
    NaN. Elements that tie for a result share its gradient equally.
  parameters: *extremum_parameters
  returns: >-
    A named tuple `(min, max)` of new tensors with the dtype of `input`. Both have the shape of
    `input` without the reduced dimensions, or with size 1 in them if `keepdim` is true.
  raises: *extremum_errors
  example: |
    >>> low, high = flow.aminmax(flow.tensor([[1, 5], [4, 2]]), dim=1)
    >>> low, high
    (tensor([1, 2]), tensor([5, 4]))

- name: nansum
  aliases: [reduce_nansum]
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False, *, DataType dtype=None) => ReduceNanSum"
  method: true
  grad:
    input: Where(IsNan(input), 0, SumGrad(grad, input.shape, dim, keepdim))
  sbp: reduce
  doc: |
    Returns the sum of the elements of `input` over the given dimensions, treating each NaN as 0.

    The sum is 0 if there are no elements or all of them are NaN. The gradient of a NaN element is
    0.
  parameters: *total_parameters
  returns: *total_result
  raises:
    <<: *dim_errors
    NotImplementedError: "`dtype` is bool and `input` is floating-point or complex."
  example: |
    >>> flow.nansum(flow.tensor([1.0, np.nan, 2.0]))
    tensor(3.)

- name: prod
  aliases: [reduce_prod]
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False, *, DataType dtype=None) => ReduceProd"
  method: true
  grad:
    input: ProdGrad(grad, input, dim, keepdim)
  fused_grad:
    input: FusedProdGrad(grad, input, dim, keepdim)
  sbp: reduce
  doc: |
    Returns the product of the elements of `input` over the given dimensions.

    The product of no elements is 1. A real floating-point product overflows only if the final
    result is too large for its dtype, not because a partial product is. An integer product that
    overflows wraps around. Unlike in PyTorch, `dim` can name several dimensions.
  parameters: *total_parameters
  returns: *total_result
  raises: *dim_errors
  example: |
    >>> flow.prod(flow.tensor([[1, 5], [4, 2]]), dim=1)
    tensor([5, 8])
    >>> flow.prod(flow.tensor([2.0**100, 2.0**100, 2.0**-100, 2.0**-100]))
    tensor(1.)

- name: any
  aliases: [reduce_any]
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False) => ReduceAny"
  method: true
  grad: none
  sbp: reduce
  doc: |
    Tests whether any element of `input` is true or nonzero over the given dimensions.

    A NaN counts as nonzero. The result is false if there are no elements. An empty list as `dim`
    reduces all dimensions, whereas in PyTorch it reduces none.
  parameters: &count_parameters
    input: The input tensor, of any dtype.
    dim: *dim
    keepdim: *keepdim
  returns: &nonzero_result >-
    A new bool tensor, or a uint8 tensor if `input` is uint8. Its shape is that of `input` without
    the reduced dimensions, or with size 1 in them if `keepdim` is true.
  raises: *dim_errors
  example: |
    >>> flow.any(flow.tensor([[0, 3], [0, 0]]), dim=1)
    tensor([ True, False])

- name: all
  aliases: [reduce_all]
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False) => ReduceAll"
  method: true
  grad: none
  sbp: reduce
  doc: |
    Tests whether every element of `input` is true or nonzero over the given dimensions.

    A NaN counts as nonzero. The result is true if there are no elements. An empty list as `dim`
    reduces all dimensions, whereas in PyTorch it reduces none.
  parameters: *count_parameters
  returns: *nonzero_result
  raises: *dim_errors
  example: |
    >>> flow.all(flow.tensor([[1, 3], [2, 0]]), dim=1)
    tensor([ True, False])

- name: count_nonzero
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False) => CountNonzero"
  method: true
  grad: none
  sbp: reduce
  doc: |
    Counts the nonzero elements of `input` over the given dimensions.

    A NaN counts as nonzero, and -0.0 counts as zero.
  parameters: *count_parameters
  returns: *int64_result
  raises: *dim_errors
  example: |
    >>> flow.count_nonzero(flow.tensor([0.0, -0.0, 3.0, np.nan]))
    tensor(2)
