- name: complex
  signature: "Tensor (Tensor real, Tensor imag) => MakeComplex"
  grad:
    real: RealPart(grad)
    imag: ImaginaryPart(grad)
  sbp: elementwise
  doc: Returns the complex numbers with these real and imaginary parts.
  parameters:
    real: The real parts, in float32 or float64.
    imag: The imaginary parts, with the same dtype.
  returns: A new complex tensor with the shape that the operands broadcast to.
  raises:
    RuntimeError: An operand is complex, they are not both float32 or both float64, or the shapes do not broadcast.
  example: |
    >>> flow.complex(flow.tensor([1.0]), flow.tensor([2.0]))
    tensor([1.+2.j])

- name: polar
  signature: "Tensor (Tensor abs, Tensor angle) => Polar"
  grad:
    abs: RealPart(grad) * Cos(angle) + ImaginaryPart(grad) * Sin(angle)
    angle: (ImaginaryPart(grad) * Cos(angle) - RealPart(grad) * Sin(angle)) * abs
  saves_copies: true
  sbp: elementwise
  doc: Returns the complex numbers `abs * (cos(angle) + sin(angle) * 1j)`.
  parameters:
    abs: The sizes, in float32 or float64.
    angle: The angles in radians, with the same dtype.
  returns: A new complex tensor with the shape that the operands broadcast to.
  raises:
    RuntimeError: An operand is complex, they are not both float32 or both float64, or the shapes do not broadcast.
  example: |
    >>> flow.polar(flow.tensor([2.0]), flow.tensor([0.0]))
    tensor([2.+0.j])

- name: view_as_real
  signature: "Tensor (Tensor input) => ViewAsReal"
  views: input
  grad:
    input: ComplexOfPairs(grad)
  sbp: elementwise
  doc: Views a complex tensor as pairs of real numbers.
  parameters:
    input: A complex tensor.
  returns: "A view with one more dimension, of size 2: the real part and the imaginary part."
  raises:
    RuntimeError: "`input` is not complex."
  example: |
    >>> flow.view_as_real(flow.tensor([1 + 2j]))
    tensor([[1., 2.]])

- name: view_as_complex
  signature: "Tensor (Tensor input) => ViewAsComplex"
  views: input
  grad:
    input: ViewAsReal(grad)
  sbp: along(-1)
  doc: Views pairs of real numbers as a complex tensor.
  parameters:
    input: >-
      A float32 or float64 tensor whose last dimension has size 2 and stride 1. Its other strides
      must be even.
  returns: A complex view without the last dimension.
  raises:
    RuntimeError: "`input` is complex already, or has another dtype, size or stride."
  example: |
    >>> flow.view_as_complex(flow.tensor([[1.0, 2.0]]))
    tensor([1.+2.j])

- name: conj_physical
  signature: "Tensor (Tensor input) => ConjPhysical"
  method: true
  grad: composite
  doc: Returns the complex conjugate of each element, as `conj` does.
  parameters:
    input: The input tensor.
  returns: A new tensor, or `input` itself if it is real.
  example: |
    >>> flow.conj_physical(flow.tensor([1 + 2j]))
    tensor([1.-2.j])

- name: resolve_conj
  aliases: [resolve_neg]
  signature: "Tensor (Tensor input) => ResolveConj"
  method: true
  grad: composite
  doc: |
    Returns `input`. It is here for programs written for PyTorch, whose conjugates are lazy views.
  parameters:
    input: The input tensor.
  returns: "`input` itself."
  example: |
    >>> flow.tensor([1 + 2j]).conj().resolve_conj()
    tensor([1.-2.j])
