- name: conv1d
  module: nn.functional
  signature:
    - "Tensor (Tensor input, Tensor weight, Tensor bias=None, Shape[1] stride=1, Shape[1] padding=0, Shape[1] dilation=1, Int64 groups=1) => Conv1d"
    - "Tensor (Tensor input, Tensor weight, Tensor bias=None, Shape[1] stride=1, *, String padding, Shape[1] dilation=1, Int64 groups=1) => Conv1dByKeyword"
    - "Tensor (Tensor input, Tensor weight, Tensor? bias, Shape[1] stride, String padding, /, Shape[1] dilation=1, Int64 groups=1) => Conv1dByPosition"
  grad: composite
  doc: |
    Slides the filters in `weight` over the last dimension of `input`.

    As in PyTorch, the filters are not flipped. float16 and bfloat16 are computed in float32.
  parameters:
    input: A floating-point or complex tensor of shape `(N, C, L)` or `(C, L)`.
    weight: The filters, of shape `(F, C / groups, K)`, with the dtype of `input`.
    bias: &bias A vector that is added, of shape `(F,)`. The default, None, adds nothing.
    stride: &stride The step from one window to the next. Give an int, or one for each dimension.
    padding: &padding >-
      The zeros that are added at both ends of each dimension. 'valid' means none, and 'same' means as
      many as keep the input's size, for a stride of 1.
    dilation: &dilation The step between the elements of a window.
    groups: &groups The number of groups of channels. Each has its own share of the filters.
  returns: &result A new tensor with F channels, and the dtype of `input`.
  raises: &errors
    RuntimeError: >-
      The shapes do not fit each other, the result would have no positions, a number is out of range,
      or the tensors differ in dtype or device or hold integers.
  example: |
    >>> flow.nn.functional.conv1d(flow.tensor([[1.0, 2.0, 4.0]]), flow.tensor([[[-1.0, 1.0]]]))
    tensor([[1., 2.]])

- name: conv_transpose1d
  module: nn.functional
  signature: "Tensor (Tensor input, Tensor weight, Tensor bias=None, Shape[1] stride=1, Shape[1] padding=0, Shape[1] output_padding=0, Int64 groups=1, Shape[1] dilation=1) => ConvTranspose1d"
  grad: composite
  doc: Applies the transpose of `conv1d`, which adds a scaled filter to the result for each element.
  parameters:
    input: A floating-point or complex tensor of shape `(N, C, L)` or `(C, L)`.
    weight: The filters, of shape `(C, F / groups, K)`, with the dtype of `input`.
    bias: *bias
    stride: *stride
    padding: &cropping The elements that are cut from both ends of each dimension of the result.
    output_padding: &extra The elements that are added at the far end. It is less than `stride` or `dilation`.
    groups: *groups
    dilation: *dilation
  returns: *result
  raises: *errors
  example: |
    >>> flow.nn.functional.conv_transpose1d(flow.tensor([[1.0, 2.0]]), flow.ones(1, 1, 3), stride=2)
    tensor([[1., 1., 3., 2., 2.]])

- name: conv2d
  module: nn.functional
  signature:
    - "Tensor (Tensor input, Tensor weight, Tensor bias=None, Shape[1] stride=1, Shape[1] padding=0, Shape[1] dilation=1, Int64 groups=1) => Conv2d"
    - "Tensor (Tensor input, Tensor weight, Tensor bias=None, Shape[1] stride=1, *, String padding, Shape[1] dilation=1, Int64 groups=1) => Conv2dByKeyword"
    - "Tensor (Tensor input, Tensor weight, Tensor? bias, Shape[1] stride, String padding, /, Shape[1] dilation=1, Int64 groups=1) => Conv2dByPosition"
  grad: composite
  doc: |
    Slides the filters in `weight` over the last two dimensions of `input`.

    As in PyTorch, the filters are not flipped. float16 and bfloat16 are computed in float32.
  parameters:
    input: A floating-point or complex tensor of shape `(N, C, H, W)` or `(C, H, W)`.
    weight: The filters, of shape `(F, C / groups, KH, KW)`, with the dtype of `input`.
    bias: *bias
    stride: *stride
    padding: *padding
    dilation: *dilation
    groups: *groups
  returns: *result
  raises: *errors
  example: |
    >>> flow.nn.functional.conv2d(flow.ones(1, 2, 3), flow.ones(1, 1, 3, 3), padding="same")
    tensor([[[4., 6., 4.],
             [4., 6., 4.]]])

- name: conv_transpose2d
  module: nn.functional
  signature: "Tensor (Tensor input, Tensor weight, Tensor bias=None, Shape[1] stride=1, Shape[1] padding=0, Shape[1] output_padding=0, Int64 groups=1, Shape[1] dilation=1) => ConvTranspose2d"
  grad: composite
  doc: Applies the transpose of `conv2d`, which adds a scaled filter to the result for each element.
  parameters:
    input: A floating-point or complex tensor of shape `(N, C, H, W)` or `(C, H, W)`.
    weight: The filters, of shape `(C, F / groups, KH, KW)`, with the dtype of `input`.
    bias: *bias
    stride: *stride
    padding: *cropping
    output_padding: *extra
    groups: *groups
    dilation: *dilation
  returns: *result
  raises: *errors
  example: |
    >>> flow.nn.functional.conv_transpose2d(flow.ones(1, 3, 3), flow.ones(1, 4, 2, 2), stride=2).shape
    oneflow.Size([4, 6, 6])

# These three are each other's gradients. Their tensors have four dimensions. The result's last two
# sizes are those of `size`, and `geometry` has a stride, a padding and a dilation for each of them.

- name: _convolution
  signature: "Tensor (Tensor input, Tensor weight, Shape size, Shape geometry, Int64 groups) => Convolution"
  grad:
    input: ConvolutionToInput(grad, weight, input.shape, geometry, groups)
    weight: ConvolutionToWeight(input, grad, weight.shape, geometry, groups)
  sbp: batched
  doc: Returns the output of a convolution.
  raises: &not_wide
    NotImplementedError: The tensors are complex, or neither float32 nor float64.

- name: _convolution_to_input
  signature: "Tensor (Tensor output, Tensor weight, Shape size, Shape geometry, Int64 groups) => ConvolutionToInput"
  grad:
    output: Convolution(grad, weight, output.shape, geometry, groups)
    weight: ConvolutionToWeight(grad, output, weight.shape, geometry, groups)
  sbp: batched
  doc: Returns the gradient of a convolution's input, from that of its output.
  raises: *not_wide

- name: _convolution_to_weight
  signature: "Tensor (Tensor input, Tensor output, Shape size, Shape geometry, Int64 groups) => ConvolutionToWeight"
  grad:
    input: ConvolutionToInput(output, grad, input.shape, geometry, groups)
    output: Convolution(input, grad, output.shape, geometry, groups)
  sbp: summed_over_batch
  doc: Returns the gradient of a convolution's weight, from that of its output.
  raises: *not_wide
