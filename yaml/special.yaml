- name: lgamma
  signature: "Tensor (Tensor input) => LogGamma"
  method: true
  in_place: true
  unary: to_float
  grad:
    input: grad * Digamma(InDoubles(input))
  fused_grad:
    input: Kernel(LogGammaGrad, grad, input) if input.is_narrow else grad * Digamma(InDoubles(input))
  sbp: elementwise
  doc: Returns the logarithm of the size of the gamma function at each element of `input`.
  parameters:
    input: The input tensor, which must not be complex.
  returns: A new tensor with the shape of `input`. Integers and bools give the default dtype.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.lgamma(flow.tensor([1.0, 4.0]))
    tensor([0.0000, 1.7918])

- name: digamma
  signature: "Tensor (Tensor input) => Digamma"
  method: true
  in_place: true
  unary: to_float
  grad:
    input: grad * Polygamma(1, InDoubles(input))
  fused_grad:
    input: Kernel(DigammaGrad, grad, input) if input.is_narrow else grad * Polygamma(1, InDoubles(input))
  sbp: elementwise
  doc: |
    Returns the derivative of `lgamma` at each element of `input`.

    Zero gives an infinity of the opposite sign, and a negative integer gives NaN.
  parameters:
    input: The input tensor, which must not be complex.
  returns: A new tensor with the shape of `input`. Integers and bools give the default dtype.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.digamma(flow.tensor([1.0, 4.0]))
    tensor([-0.5772,  1.2561])

- name: polygamma
  signature: "Tensor (Int64 n, Tensor input) => Polygamma"
  grad:
    input: grad * Polygamma(n + 1, InDoubles(input))
  sbp: elementwise
  doc: Returns the derivative of order `n` of `digamma` at each element of `input`.
  parameters:
    n: The order, from 0 to 170.
    input: The input tensor, which must not be complex.
  returns: A new tensor with the shape of `input`. Integers and bools give the default dtype.
  raises:
    NotImplementedError: "`input` is complex."
    RuntimeError: "`n` is out of range."
  example: |
    >>> flow.polygamma(1, flow.tensor([1.0, 4.0]))
    tensor([1.6449, 0.2838])

- name: mvlgamma
  signature: "Tensor (Tensor input, Int64 p) => MultiLogGamma"
  method: true
  grad:
    input: MultiLogGammaGrad(grad, input, p)
  saves_copies: true
  sbp: elementwise
  doc: |
    Returns the logarithm of the multivariate gamma function of dimension `p`.

    That is the sum of `lgamma(input - k / 2)` for `k` from 0 to `p - 1`, plus `p * (p - 1) *
    log(pi) / 4`.
  parameters:
    input: The input tensor, which must not be complex.
    p: The dimension, from 1 to 65536.
  returns: A new tensor with the shape of `input`. Integers and bools give the default dtype.
  raises:
    NotImplementedError: "`input` is complex."
    RuntimeError: "`p` is out of range."
  example: |
    >>> flow.mvlgamma(flow.tensor([1.0, 4.0]), 2)
    tensor([1.1447, 3.5651])

- name: erfinv
  signature: "Tensor (Tensor input) => ErfInv"
  method: true
  in_place: true
  unary: to_float
  grad:
    input: grad * (0.886226925452758 * Exp(Square(ErfInv(InDoubles(input)))))
  fused_grad:
    input: Kernel(ErfInvGrad, grad, input) if input.is_narrow else grad * (0.886226925452758 * Exp(Square(ErfInv(InDoubles(input)))))
  sbp: elementwise
  doc: |
    Returns the inverse of `erf` at each element of `input`.

    An element outside -1 to 1 gives NaN.
  parameters:
    input: The input tensor, which must not be complex.
  returns: A new tensor with the shape of `input`. Integers and bools give the default dtype.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.erfinv(flow.tensor([0.0, 0.5, 1.0]))
    tensor([0.0000, 0.4769,    inf])

- name: sinc
  signature: "Tensor (Tensor input) => Sinc"
  method: true
  in_place: true
  unary: to_float
  grad:
    input: grad * SincSlope(input)
  fused_grad:
    input: Kernel(SincGrad, grad, input) if input.is_narrow else grad * SincSlope(input)
  sbp: elementwise
  doc: Returns `sin(pi * input) / (pi * input)`, or 1 where `input` is 0.
  parameters:
    input: The input tensor, which must not be complex.
  returns: A new tensor with the shape of `input`. Integers and bools give the default dtype.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.sinc(flow.tensor([0.0, 0.5]))
    tensor([1.0000, 0.6366])

- name: i0
  signature: "Tensor (Tensor input) => I0"
  method: true
  in_place: true
  grad:
    input: grad * I1(InDoubles(input))
  fused_grad:
    input: Kernel(I0Grad, grad, input) if input.is_narrow else grad * I1(InDoubles(input))
  sbp: elementwise
  doc: Returns the modified Bessel function of the first kind and order 0.
  parameters:
    input: The input tensor, which must not be complex.
  returns: A new tensor with the shape of `input`. Integers and bools give the default dtype.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.i0(flow.tensor([0.0, 1.0]))
    tensor([1.0000, 1.2661])

- name: logit
  signature: "Tensor (Tensor input, Double eps=None) => Logit"
  method: true
  in_place: true
  grad:
    input: grad * LogitSlope(input, eps)
  fused_grad:
    input: FusedLogitGrad(grad, input, eps)
  sbp: elementwise
  doc: Returns `log(input / (1 - input))`, the inverse of `sigmoid`.
  parameters:
    input: The input tensor, which must not be complex.
    eps: >-
      If it is given and not negative, the elements are first clamped to `[eps, 1 - eps]`. Otherwise
      an element outside 0 to 1 gives NaN.
  returns: A new tensor with the shape of `input`. Integers and bools give the default dtype.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.logit(flow.tensor([0.5, 0.75]))
    tensor([0.0000, 1.0986])

- name: erfcx
  signature: "Tensor (Tensor input) => Erfcx"
  module: special
  unary: to_float
  grad:
    input: grad * ErfcxSlope(input)
  fused_grad:
    input: Kernel(ErfcxGrad, grad, input) if input.is_narrow else grad * ErfcxSlope(input)
  sbp: elementwise
  doc: Returns `exp(input**2) * erfc(input)`, which does not underflow for a large `input`.
  parameters:
    input: The input tensor, which must not be complex.
  returns: A new tensor with the shape of `input`. Integers and bools give the default dtype.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.special.erfcx(flow.tensor([0.0, 100.0]))
    tensor([1.0000, 0.0056])

- name: ndtr
  signature: "Tensor (Tensor input) => Ndtr"
  module: special
  unary: to_float
  grad:
    input: grad * (0.3989422804014327 * Exp(-0.5 * Square(InDoubles(input))))
  fused_grad:
    input: >-
      Kernel(NdtrGrad, grad, input) if input.is_narrow
      else grad * (0.3989422804014327 * Exp(-0.5 * Square(input)))
  sbp: elementwise
  doc: Returns the cumulative distribution function of the standard normal distribution.
  parameters:
    input: The input tensor, which must not be complex.
  returns: A new tensor with the shape of `input`. Integers and bools give the default dtype.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.special.ndtr(flow.tensor([0.0, 1.0]))
    tensor([0.5000, 0.8413])

- name: log_ndtr
  signature: "Tensor (Tensor input) => LogNdtr"
  module: special
  unary: to_float
  grad:
    input: grad * LogNdtrSlope(input)
  fused_grad:
    input: Kernel(LogNdtrGrad, grad, input) if input.is_narrow else grad * LogNdtrSlope(input)
  sbp: elementwise
  doc: Returns the logarithm of `ndtr`, accurately even far into the tails.
  parameters:
    input: The input tensor, which must not be complex.
  returns: A new tensor with the shape of `input`. Integers and bools give the default dtype.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.special.log_ndtr(flow.tensor([0.0, -20.0]))
    tensor([  -0.6931, -203.9172])

- name: ndtri
  signature: "Tensor (Tensor input) => Ndtri"
  module: special
  unary: to_float
  grad:
    input: grad * (2.5066282746310002 * Exp(0.5 * Square(Ndtri(InDoubles(input)))))
  fused_grad:
    input: Kernel(NdtriGrad, grad, input) if input.is_narrow else grad * (2.5066282746310002 * Exp(0.5 * Square(Ndtri(InDoubles(input)))))
  sbp: elementwise
  doc: |
    Returns the inverse of `ndtr`: the quantiles of the standard normal distribution.

    An element outside 0 to 1 gives NaN.
  parameters:
    input: The input tensor, which must not be complex.
  returns: A new tensor with the shape of `input`. Integers and bools give the default dtype.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.special.ndtri(flow.tensor([0.5, 0.975]))
    tensor([0.0000, 1.9600])

- name: entr
  signature: "Tensor (Tensor input) => Entr"
  module: special
  unary: to_float
  grad:
    input: grad * (-1 - Log(InDoubles(input)))
  sbp: elementwise
  doc: |
    Returns `-input * log(input)`, the terms of an entropy.

    Zero gives 0, and a negative element gives negative infinity.
  parameters:
    input: The input tensor, which must not be complex.
  returns: A new tensor with the shape of `input`. Integers and bools give the default dtype.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.special.entr(flow.tensor([0.0, 0.5]))
    tensor([0.0000, 0.3466])

- name: i0e
  signature: "Tensor (Tensor input) => I0e"
  module: special
  grad:
    input: grad * I0eSlope(input)
  fused_grad:
    input: Kernel(I0eGrad, grad, input) if input.is_narrow else grad * I0eSlope(input)
  sbp: elementwise
  doc: Returns `i0(input) * exp(-abs(input))`, which does not overflow.
  parameters:
    input: The input tensor, which must not be complex.
  returns: A new tensor with the shape of `input`. Integers and bools give the default dtype.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.special.i0e(flow.tensor([0.0, 1.0]))
    tensor([1.0000, 0.4658])

- name: i1
  signature: "Tensor (Tensor input) => I1"
  module: special
  grad:
    input: grad * I1Slope(input)
  fused_grad:
    input: Kernel(I1Grad, grad, input) if input.is_narrow else grad * I1Slope(input)
  sbp: elementwise
  doc: Returns the modified Bessel function of the first kind and order 1.
  parameters:
    input: The input tensor, which must not be complex.
  returns: A new tensor with the shape of `input`. Integers and bools give the default dtype.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.special.i1(flow.tensor([0.0, 1.0]))
    tensor([0.0000, 0.5652])

- name: i1e
  signature: "Tensor (Tensor input) => I1e"
  module: special
  grad:
    input: grad * I1eSlope(input)
  fused_grad:
    input: Kernel(I1eGrad, grad, input) if input.is_narrow else grad * I1eSlope(input)
  sbp: elementwise
  doc: Returns `i1(input) * exp(-abs(input))`, which does not overflow.
  parameters:
    input: The input tensor, which must not be complex.
  returns: A new tensor with the shape of `input`. Integers and bools give the default dtype.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.special.i1e(flow.tensor([0.0, 1.0]))
    tensor([0.0000, 0.2079])

- name: xlog1py
  signature: "Tensor (Operand input, Operand other) => XLog1pY"
  module: special
  grad:
    input: XLog1pYFactorGrad(grad, input, other)
    other: XLog1pYOtherGrad(grad, input, other)
  sbp: elementwise
  doc: Returns `input * log1p(other)`, or 0 where `input` is 0 and `other` is not NaN.
  parameters:
    input: The factor, a real tensor or number.
    other: A real tensor or number.
  returns: >-
    A new tensor with the shape that the operands broadcast to, and their promoted dtype. Integers
    and bools give the default dtype.
  raises:
    NotImplementedError: An operand is complex.
    RuntimeError: The shapes do not broadcast.
  example: |
    >>> flow.special.xlog1py(flow.tensor([0.0, 2.0]), flow.tensor([-1.0, 1.0]))
    tensor([0.0000, 1.3863])
