# The kernels of oneflow.nn.functional's pooling functions and of `interpolate`.

- name: _max_pool
  signature: "(Tensor, Tensor) (Tensor input, Shape size, Shape taps, Shape geometry) => MaxPool"
  grad:
    input: MaxPoolGrad(grad[0], result[1], input.spec)
  sbp: rowwise(2)
  doc: |
    Returns the largest element of each window over the last two dimensions, and its flat index there.

    For each of the two, `size` has the number of windows and `taps` their length, or 0 to share the
    input out evenly. `geometry` has a stride, a padding and a dilation for each.
  raises:
    NotImplementedError: The input is complex.

- name: _resample
  signature: "Tensor (Tensor input, Int32 dim, Int64 size, String filter, Shape window, Double step, Double offset, Bool transposed) => Resample"
  grad:
    input: ResampleGrad(grad, input.shape, dim, filter, window, step, offset, transposed)
  sbp: along(dim)
  doc: |
    Applies a filter, or its transpose, along `dim`, which has `size` elements in the result.

    `window` has a length, a stride and a padding. oneflow/user/kernels/windows/filters.h says which
    filters use those, and which use `step` and `offset`.
  raises:
    NotImplementedError: The input is complex, or neither float32 nor float64.
