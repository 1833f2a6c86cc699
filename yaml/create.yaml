- name: empty
  signature: "Tensor (Shape... size, *, DataType dtype=None, Device device=None) => Empty"
  doc: A tensor whose elements are not set.

- name: zeros
  signature: "Tensor (Shape... size, *, DataType dtype=None, Device device=None) => Zeros"
  doc: |
    A tensor of zeros.

    >>> flow.zeros(2, dtype=flow.int8)
    tensor([0, 0], dtype=oneflow.int8)

- name: ones
  signature: "Tensor (Shape... size, *, DataType dtype=None, Device device=None) => Ones"
  doc: A tensor of ones.

- name: full
  signature: "Tensor (Shape size, Scalar fill_value, *, DataType dtype=None, Device device=None) => Full"
  doc: |
    A tensor of `fill_value`, whose type picks the default dtype. The value must fit the dtype.

    >>> flow.full((2,), True)
    tensor([True, True])

- name: empty_like
  signature: "Tensor (Tensor input, *, DataType dtype=None, Device device=None) => EmptyLike"
  doc: |
    `empty`, with the shape and the order in memory of `input`, and by default its dtype and device.

- name: zeros_like
  signature: "Tensor (Tensor input, *, DataType dtype=None, Device device=None) => ZerosLike"
  doc: |
    `zeros`, laid out as by `empty_like`.

- name: ones_like
  signature: "Tensor (Tensor input, *, DataType dtype=None, Device device=None) => OnesLike"
  doc: |
    `ones`, laid out as by `empty_like`.

- name: full_like
  signature: "Tensor (Tensor input, Scalar fill_value, *, DataType dtype=None, Device device=None) => FullLike"
  doc: |
    `full`, laid out as by `empty_like`.

- name: arange
  signature:
    - "Tensor (Scalar end, *, DataType dtype=None, Device device=None) => ArangeFromZero"
    - "Tensor (Scalar start, Scalar end, Scalar step=1, *, DataType dtype=None, Device device=None) => Arange"
  doc: |
    The values from `start` up to, but without, `end`. Integer arguments give int64. Every value
    must fit the dtype.

    >>> flow.arange(1, 7, 2)
    tensor([1, 3, 5])
