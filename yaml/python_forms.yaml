- name: unique
  signature: "Object (Tensor input, Bool sorted=True, Bool return_inverse=False, Bool return_counts=False, Int32 dim=None) => Unique"
  method: true
  binding: true
  grad: manual
  doc: |
    Returns the distinct elements of `input`, in ascending order.

    Each NaN counts as distinct. The gradient goes to the first of equal elements. The size of the
    result depends on the data, so on a GPU the call waits for the device.
  parameters:
    input: The input tensor, which must not be complex.
    sorted: "Has no effect: the result is always sorted."
    return_inverse: >-
      Whether to also return the position in the result of each element or slice of `input`.
    return_counts: Whether to also return how often each one occurs.
    dim: If it is given, whole slices along this dimension are compared.
  returns: >-
    The values, or a tuple of the values, the inverse indices and the counts, as far as they are
    asked for.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.unique(flow.tensor([3, 1, 3]), return_counts=True)
    (tensor([1, 3]), tensor([1, 2]))

- name: unique_consecutive
  signature: "Object (Tensor input, Bool return_inverse=False, Bool return_counts=False, Int32 dim=None) => UniqueConsecutive"
  method: true
  binding: true
  grad: manual
  doc: Returns the first element of each run of equal elements, in row-major order.
  parameters:
    input: The input tensor, which must not be complex.
    return_inverse: >-
      Whether to also return the position in the result of each element or slice of `input`.
    return_counts: Whether to also return how often each one occurs.
    dim: If it is given, whole slices along this dimension are compared.
  returns: >-
    The values, or a tuple of the values, the inverse indices and the counts, as far as they are
    asked for.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.unique_consecutive(flow.tensor([3, 3, 1, 3]))
    tensor([3, 1, 3])

- name: tensordot
  signature: "Tensor (Tensor a, Tensor b, Object dims=None) => TensorDotOver"
  out: true
  binding: true
  grad: manual
  doc: Multiplies two tensors, and sums over pairs of their dimensions.
  parameters:
    a: The first factor.
    b: The second factor, with the same dtype.
    dims: >-
      Two lists, which pair dimensions of `a` with dimensions of `b`. An int n pairs the last n of
      `a` with the first n of `b`. The default is 2.
  returns: A new tensor with the other dimensions of `a`, followed by those of `b`.
  raises:
    RuntimeError: Two paired sizes differ and neither is 1, or the dtypes differ.
  example: |
    >>> flow.tensordot(flow.ones(2, 3), flow.ones(3, 2), dims=([1], [0]))
    tensor([[3., 3.],
            [3., 3.]])

- name: gradient
  signature: "TensorTuple (Tensor input, *, Object spacing=None, Int32List[1] dim=None, Int64 edge_order=1) => EstimateGradient"
  binding: true
  grad: manual
  doc: |
    Estimates the derivatives of a function from its values on a grid, by central differences.
  parameters:
    input: The function's values.
    spacing: >-
      The distance between the points, which is 1 by default. A list has an item for each dimension
      in `dim`: a distance, or a vector of coordinates.
    dim: The dimensions to differentiate along. The default is all of them.
    edge_order: The order of the one-sided differences at the edges, 1 or 2.
  returns: A tuple with a tensor like `input` for each dimension. Integers give the default dtype.
  raises:
    RuntimeError: A dimension has no more than `edge_order` elements, or `spacing` does not fit.
  example: |
    >>> flow.gradient(flow.tensor([0.0, 1.0, 4.0, 9.0]))
    (tensor([1., 2., 4., 5.]),)

- name: histogram
  signature:
    - "(Tensor hist, Tensor bin_edges) (Tensor input, Int64 bins=100, *, Object range=None, Tensor weight=None, Bool density=False) => HistogramOfEqualBins"
    - "(Tensor hist, Tensor bin_edges) (Tensor input, Tensor bins, *, Tensor weight=None, Bool density=False) => HistogramOfGivenBins"
  method: true
  out: true
  binding: true
  grad: manual
  doc: |
    Returns a histogram of the elements of `input`, and the edges of its bins.

    Each bin includes its lower edge, and the last includes its upper edge too. Elements outside the
    edges, and NaNs, are not counted.
  parameters:
    input: A floating-point tensor.
    bins: >-
      The number of bins of equal width, or a vector of increasing edges with the dtype of `input`.
    range: >-
      A pair of numbers, the first and the last edge. By default they are the smallest and the
      largest element.
    weight: >-
      What each element adds to its bin in place of 1. It has the shape and the dtype of `input`.
    density: >-
      Whether to divide each count by the total and by its bin's width, so that the histogram
      integrates to 1.
  returns: A named tuple `(hist, bin_edges)` of vectors with the dtype of `input`.
  raises:
    RuntimeError: >-
      The number of bins is not in [1, 2^30], the edges decrease, the range is not finite or is
      reversed, or `weight` does not match `input`.
    TypeError: "`range` is not a pair of numbers."
    NotImplementedError: "`input` is not floating-point."
  example: |
    >>> flow.histogram(flow.tensor([1.0, 2.0, 1.0]), bins=2, range=(0, 4)).hist
    tensor([2., 1.])
