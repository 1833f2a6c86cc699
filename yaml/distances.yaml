- name: dist
  signature: "Tensor (Tensor input, Tensor other, Double p=2) => Dist"
  method: true
  grad: composite
  doc: Returns the `p`-norm of `input - other`.
  parameters:
    input: A floating-point or complex tensor.
    other: A tensor that broadcasts with it.
    p: The order of the norm.
  returns: A new 0-d tensor with a real dtype.
  example: |
    >>> flow.dist(flow.tensor([3.0, 4.0]), flow.zeros(2))
    tensor(5.)

- name: renorm
  signature: "Tensor (Tensor input, Double p, Int32 dim, Double maxnorm) => Renorm"
  method: true
  in_place: true
  grad: composite
  doc: Shrinks each slice along `dim` whose `p`-norm is over `maxnorm` to that norm.
  parameters:
    input: A floating-point or complex tensor with at least 2 dimensions.
    p: The order of the norm, which must be positive.
    dim: The dimension that numbers the slices.
    maxnorm: The largest norm.
  returns: A new tensor with the shape and dtype of `input`.
  example: |
    >>> flow.renorm(flow.tensor([[3.0, 4.0], [0.0, 1.0]]), 2, 0, 2.5)
    tensor([[1.5000, 2.0000],
            [0.0000, 1.0000]])
