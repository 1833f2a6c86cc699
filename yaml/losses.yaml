- name: cross_entropy
  module: nn.functional
  signature: "Tensor (Tensor input, Tensor target, Tensor weight=None, *, Int64 ignore_index=-100, String reduction='mean', Double label_smoothing=0.0) => CrossEntropy"
  grad: composite
  doc: |
    `-log_softmax(input)` at each label in `target`, or weighted by a `target` of probabilities. The
    classes lie along dimension 1, or along a vector. `reduction` is 'mean', 'sum' or 'none'. A label
    that is no class and is not `ignore_index` is an `IndexError`.

    >>> flow.nn.functional.cross_entropy(flow.zeros(1, 2), flow.tensor([1]))
    tensor(0.6931)

- name: mse_loss
  module: nn.functional
  signature: "Tensor (Tensor input, Tensor target, *, String reduction='mean') => MseLoss"
  grad: composite
  doc: |
    `(input - target) ** 2`, reduced as in `cross_entropy`. `target` may broadcast, but `input` may
    not.
