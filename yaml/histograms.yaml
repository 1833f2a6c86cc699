- name: histc
  signature: "Tensor (Tensor input, Int64 bins=100, Double min=0, Double max=0) => HistC"
  method: true
  grad: none
  doc: |
    Counts the elements of `input` in bins of equal width.

    Each bin includes its lower edge, and the last includes `max` too. Elements outside the range,
    and NaNs, are not counted.
  parameters:
    input: A floating-point tensor.
    bins: The number of bins.
    min: The lower end of the range. If it equals `max`, the range is that of the input's elements.
    max: The upper end of the range.
  returns: A vector of `bins` counts, with the dtype of `input`.
  raises:
    RuntimeError: "`bins` is not in [1, 2^30], or the range is not finite or is reversed."
    NotImplementedError: "`input` is not floating-point."
  example: |
    >>> flow.histc(flow.tensor([1.0, 2.0, 1.0]), bins=4, min=0, max=3)
    tensor([0., 2., 1., 0.])

- name: _histogram_of_range
  signature: "(Tensor, Tensor) (Tensor input, Int64 bins, Double? low, Double? high, Tensor? weight, Bool density) => HistogramOfRange"
  grad: none
  doc: |
    Like `histogram`, with the ends of the range as separate arguments.

- name: _histogram_at_edges
  signature: "(Tensor, Tensor) (Tensor input, Tensor bins, Tensor? weight, Bool density) => HistogramAtEdges"
  grad: none
  doc: |
    Like `histogram`, with a tensor of edges.
