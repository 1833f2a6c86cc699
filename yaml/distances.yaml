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
  grad:
    input: RenormGrad(grad, input, p, dim, maxnorm)
  saves_copies: true
  sbp: composite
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

- name: cdist
  signature: "Tensor (Tensor x1, Tensor x2, Double p=2, String compute_mode='use_mm_for_euclid_dist_if_necessary') => CDist"
  grad:
    x1, x2: CDistGrads(grad, x1, x2, result, p)
  doc: |
    Returns the distance between each row of `x1` and each row of `x2`.

    Euclidean distances between many rows come from a matrix product. Those that it would give
    inaccurately, because the two rows are close, are computed again directly.
  parameters:
    x1: A floating-point tensor of shape `(*, P, M)`.
    x2: A tensor of shape `(*, R, M)` and the same dtype. The leading dimensions broadcast.
    p: The order of the norm, from 0 to infinity.
    compute_mode: >-
      Whether to use a matrix product if `p` is 2. The default does if P or R is over 25,
      'use_mm_for_euclid_dist' always does, and 'donot_use_mm_for_euclid_dist' never does.
  returns: A tensor of shape `(*, P, R)`.
  raises:
    RuntimeError: The shapes or the dtypes do not match, or `p` is negative.
    ValueError: "`compute_mode` is unknown."
    NotImplementedError: The tensors are not floating-point.
  example: |
    >>> flow.cdist(flow.tensor([[0.0, 0.0]]), flow.tensor([[3.0, 4.0], [0.0, 1.0]]))
    tensor([[5., 1.]])
