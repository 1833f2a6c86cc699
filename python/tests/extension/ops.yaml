
# ci/extension-check adds these to the starter.
- name: add
  signature: "Tensor (Tensor a, Tensor b) => Add"
  grad: composite
  doc: Unlike the library's, it is `a + 10 * b`.

- name: twice
  signature: "Tensor (Tensor x) => Twice"
  method: true
  grad: {x: grad + grad}
  sbp: elementwise
  doc: Twice `x`.

- name: power
  signature: "Tensor (Tensor x, Double step, Tensor weight=None) => Power"
  grad:
    x: grad * (weight if weight else 1) * (step / 3) * x ** (step / 3 - 1)
    weight: grad * result / weight
  sbp: elementwise
  doc: The power `step / 3`, times `weight`.

- name: bounds
  signature: "(Tensor low, Tensor high) (Tensor x) => Bounds"
  grad: composite
  doc: The extremes.

- name: first_positive
  signature: "Tensor (Tensor x) => FindFirstPositive"
  grad: none
  doc: The position of the first positive element, or infinity.

- name: log2
  signature: "Tensor (Tensor x) => Log2"
  method: true
  grad: composite
  doc: The library added a method of this name after extensions could. This one rounds down.

- name: scale_centered
  signature: "Tensor (Tensor x, Tensor weight) => ScaleCentered"
  grad:
    x, weight: ScaleCenteredGrads(grad, x, weight, needs)
  fused_grad:
    x, weight: FusedScaleCenteredGrads(grad, x, weight)
  sbp: rowwise(1)
  doc: Each row less its mean, times `weight`.

- name: _scale_centered_backward
  signature: "(Tensor, Tensor) (Tensor grad, Tensor x, Tensor weight) => FusedScaleCenteredGrads"
  grad: none
  sbp: rowwise(1)
  doc: Both gradients, from one kernel.
