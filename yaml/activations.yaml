# The kernels of oneflow.nn.functional's activations and elementwise losses. Its Python functions add
# `inplace` and `reduction`.

- name: _silu
  signature: "Tensor (Tensor input) => Silu"
  grad:
    input: grad * Sigmoid(input) * (1 + input * Sigmoid(-input))
  fused_grad:
    input: Kernel(SiluGrad, grad, input)
  sbp: elementwise
  doc: Returns `input * sigmoid(input)`.
  raises: &not_float
    NotImplementedError: The input is complex, or not floating-point.

- name: _mish
  signature: "Tensor (Tensor input) => Mish"
  grad:
    input: >-
      grad * (Tanh(Softplus(input, 1, 40))
      + input * Sigmoid(input) * (1 - Square(Tanh(Softplus(input, 1, 40)))))
  fused_grad:
    input: Kernel(MishGrad, grad, input)
  sbp: elementwise
  doc: Returns `input * tanh(softplus(input))`.
  raises: *not_float

- name: _softplus
  signature: "Tensor (Tensor input, Double beta, Double threshold) => Softplus"
  grad:
    input: Where(input * beta > threshold, grad, grad * Sigmoid(input * beta))
  fused_grad:
    input: Kernel(SoftplusGrad, grad, input, beta, threshold)
  sbp: elementwise
  doc: Returns `log(1 + exp(beta * input)) / beta`, or `input` where `beta * input > threshold`.
  raises: *not_float

- name: _elu
  signature: "Tensor (Tensor input, Double gain, Double alpha) => Elu"
  grad:
    input: Where(input > 0, grad * gain, grad * Exp(ClampMax(input, 0)) * alpha)
  fused_grad:
    input: Kernel(EluGrad, grad, input, gain, alpha)
  sbp: elementwise
  doc: Returns `gain * input` where that is positive, and `alpha * expm1(input)` elsewhere.
  raises: *not_float

- name: _leaky_relu
  signature: "Tensor (Tensor input, Double negative_slope) => LeakyRelu"
  grad:
    input: Where(input > 0, grad, grad * negative_slope)
  fused_grad:
    input: Kernel(LeakWhereNegative, grad, input, negative_slope)
  sbp: elementwise
  doc: Returns `input` where that is positive, and `negative_slope * input` elsewhere.
  raises: *not_float

- name: _hardswish
  signature: "Tensor (Tensor input) => HardSwish"
  grad:
    input: Where(input <= -3, 0, Where(input >= 3, grad, grad * (input / 3 + 0.5)))
  fused_grad:
    input: Kernel(HardSwishGrad, grad, input)
  sbp: elementwise
  doc: Returns `input * clamp(input + 3, 0, 6) / 6`.
  raises: *not_float

- name: _hardtanh
  signature: "Tensor (Tensor input, Scalar min_val, Scalar max_val) => HardTanh"
  grad:
    input: Where((input <= min_val) | (input >= max_val), 0, grad)
  sbp: elementwise
  doc: Clamps the input. Unlike that of `clamp`, its gradient is 0 at the bounds.
  raises:
    NotImplementedError: The input is complex.

- name: _logistic_loss
  signature: "Tensor (Tensor input, Tensor target) => LogisticLoss"
  grad:
    input: grad * (Sigmoid(input) - target)
    target: -grad * input
  fused_grad:
    input: Kernel(LogisticLossGrad, grad, input, target)
  sbp: elementwise
  doc: Returns the cross entropy of each `sigmoid(input)` against the probability `target`.
  raises: *not_float

- name: _huber
  signature: "Tensor (Tensor input, Tensor target, Double delta) => Huber"
  grad:
    input: grad * Clamp(input - target, -delta, delta)
    target: grad * Clamp(target - input, -delta, delta)
  fused_grad:
    input: Kernel(HuberGrad, grad, input, target, delta)
    target: Kernel(HuberGrad, grad, target, input, delta)
  sbp: elementwise
  doc: Returns half of each squared error up to an error of `delta`, and continues linearly from there.
  raises: *not_float
