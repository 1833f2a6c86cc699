- name: cross_entropy
  module: nn.functional
  signature: "Tensor (Tensor input, Tensor target, Tensor weight=None, *, Int64 ignore_index=-100, String reduction='mean', Double label_smoothing=0.0) => CrossEntropy"
  grad: composite
  doc: |
    Returns the cross-entropy loss between the logits in `input` and the classes in `target`.

    With class labels as `target`, the loss of a sample is `-log_softmax(input)` at its label. With
    class probabilities, it is the sum over the classes of `-target * log_softmax(input)`. Unlike in
    PyTorch, the arguments after `weight` must be passed by keyword.
  parameters:
    input: >-
      The unnormalized scores (logits), a floating-point tensor of shape `(C,)`, `(N, C)` or
      `(N, C, d1, ..., dk)`, where C is the number of classes and N is the batch size.
    target: >-
      Either integer class labels from 0 to C - 1, with the shape of `input` without its class
      dimension, or floating-point class probabilities with the shape of `input`.
    weight: >-
      A tensor of shape `(C,)` that scales the loss of each class. The default, None, gives every
      class a weight of 1.
    ignore_index: >-
      A label whose samples have a loss of 0, receive no gradient and do not count toward the mean.
      It has no effect if `target` holds probabilities.
    reduction: >-
      How to combine the losses of the samples. 'mean', the default, averages them, 'sum' adds them,
      and 'none' returns them all. With labels, 'mean' divides by the total class weight of the
      samples that are not ignored, so it gives NaN if all are ignored.
    label_smoothing: >-
      The fraction, from 0 to 1, of the target that is replaced by a uniform distribution over the
      classes. The default, 0, means no smoothing.
  returns: >-
    A new 0-d tensor or, if `reduction` is 'none', a new tensor with the shape of `input` without
    its class dimension. It has the dtype of `input`, promoted with that of `target` if `target`
    holds probabilities.
  raises:
    IndexError: A label is outside the range 0 to C - 1 and is not `ignore_index`.
    ValueError: "`target` has the wrong shape, or `reduction` is not 'mean', 'sum' or 'none'."
    RuntimeError: >-
      `input` is 0-d or is not floating-point, `target` is bool or complex, `weight` does not have
      shape `(C,)`, `label_smoothing` is not between 0 and 1, or the tensors are on different
      devices.
  example: |
    >>> logits = flow.tensor([[0.0, 0.0], [2.0, 0.0]])
    >>> labels = flow.tensor([1, 0])
    >>> flow.nn.functional.cross_entropy(logits, labels, reduction="none")
    tensor([0.6931, 0.1269])
    >>> flow.nn.functional.cross_entropy(logits, labels)
    tensor(0.4100)

- name: _cross_entropy
  signature: "(Tensor, Tensor) (Tensor input, Tensor target, Tensor? weight, Double smoothing, Bool keeps_slopes) => RowCrossEntropy"
  grad:
    input: >-
      RowLossGrad(grad[0], result[1]) + SlopesGrad(grad[1], result[1], target, weight, smoothing)
      if grad[1] else RowLossGrad(grad[0], result[1])
    target, weight: >-
      TargetGrads(grad[0], grad[1], input, target, weight, smoothing, needs)
      if grad[1] else TargetGrads(grad[0], None, input, target, weight, smoothing, needs)
  fused_grad:
    target, weight: >-
      TargetGrads(grad[0], grad[1], input, target, weight, smoothing, needs)
      if grad[1] else FusedTargetGrads(grad[0], input, target, weight, smoothing, needs)
  sbp: rowwise(1)
  doc: |
    Returns the cross entropy of each row of `input` in float64, and its gradient for that row.

    The classes are the last dimension, which has size 1 in the losses. `target` holds
    probabilities, or one int64 label for each row. A row whose label is negative has a loss of 0.
    Without `keeps_slopes` the second result has no classes, and `input` has no gradient.
  raises:
    NotImplementedError: The input is complex, or not floating-point.

- name: mse_loss
  module: nn.functional
  signature: "Tensor (Tensor input, Tensor target, *, String reduction='mean') => MseLoss"
  grad: composite
  doc: |
    Returns the mean squared error between `input` and `target`.

    The loss of each element is `(input - target) ** 2`. `target` can broadcast to the shape of
    `input`, but not the other way around. So an input of shape `(n, 1)` with a target of shape
    `(n,)` is an error, where PyTorch only warns. Unlike in PyTorch, `reduction` must be passed by
    keyword.
  parameters:
    input: The predicted values.
    target: The true values, a tensor that has the shape of `input` or broadcasts to it.
    reduction: >-
      How to combine the losses of the elements. 'mean', the default, averages them, 'sum' adds
      them, and 'none' returns them all.
  returns: >-
    A new 0-d tensor or, if `reduction` is 'none', a new tensor with the shape of `input`. It has
    the promoted dtype of `input` and `target`.
  raises:
    ValueError: >-
      `target` does not broadcast to the shape of `input`, or `reduction` is not 'mean', 'sum' or
      'none'.
    RuntimeError: The tensors are on different devices.
    NotImplementedError: Neither tensor is floating-point, or one is complex.
  example: |
    >>> prediction, target = flow.tensor([1.0, 2.0]), flow.tensor([0.0, 5.0])
    >>> flow.nn.functional.mse_loss(prediction, target)
    tensor(5.)
    >>> flow.nn.functional.mse_loss(prediction, target, reduction="none")
    tensor([1., 9.])
