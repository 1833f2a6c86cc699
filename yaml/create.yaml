- name: empty
  signature: "Tensor (Shape... size, *, DataType dtype=None, Device device=None) => Empty"
  creates: constant
  doc: A tensor whose elements are not set.

- name: zeros
  signature: "Tensor (Shape... size, *, DataType dtype=None, Device device=None) => Zeros"
  creates: constant
  doc: |
    A tensor of zeros.

    >>> flow.zeros(2, dtype=flow.int8)
    tensor([0, 0], dtype=oneflow.int8)

- name: ones
  signature: "Tensor (Shape... size, *, DataType dtype=None, Device device=None) => Ones"
  creates: constant
  doc: A tensor of ones.

- name: full
  signature: "Tensor (Shape size, Scalar fill_value, *, DataType dtype=None, Device device=None) => Full"
  creates: constant
  doc: |
    A tensor of `fill_value`, whose type picks the default dtype. The value must fit the dtype.

    >>> flow.full((2,), True)
    tensor([True, True])

- name: empty_like
  signature: "Tensor (Tensor input, *, DataType dtype=None, Device device=None) => EmptyLike"
  creates: constant
  doc: |
    `empty`, with the shape and the order in memory of `input`, and by default its dtype and device.

- name: zeros_like
  signature: "Tensor (Tensor input, *, DataType dtype=None, Device device=None) => ZerosLike"
  creates: constant
  doc: |
    `zeros`, laid out as by `empty_like`.

- name: ones_like
  signature: "Tensor (Tensor input, *, DataType dtype=None, Device device=None) => OnesLike"
  creates: constant
  doc: |
    `ones`, laid out as by `empty_like`.

- name: full_like
  signature: "Tensor (Tensor input, Scalar fill_value, *, DataType dtype=None, Device device=None) => FullLike"
  creates: constant
  doc: |
    `full`, laid out as by `empty_like`.

- name: arange
  signature:
    - "Tensor (Scalar end, *, DataType dtype=None, Device device=None) => ArangeFromZero"
    - "Tensor (Scalar start, Scalar end, Scalar step=1, *, DataType dtype=None, Device device=None) => Arange"
  creates: values
  doc: |
    The values from `start` up to, but without, `end`. Integer arguments give int64. Every value
    must fit the dtype.

    >>> flow.arange(1, 7, 2)
    tensor([1, 3, 5])

- name: linspace
  signature: "Tensor (Scalar start, Scalar end, Int64 steps, *, DataType dtype=None, Device device=None) => Linspace"
  creates: values
  doc: |
    `steps` evenly spaced values, from `start` to `end` with both. They are float32 by default.

    >>> flow.linspace(0, 1, 3)
    tensor([0.0000, 0.5000, 1.0000])

- name: eye
  signature: "Tensor (Int64 n, Int64 m=None, *, DataType dtype=None, Device device=None) => Eye"
  creates: values
  doc: A matrix of `n` rows and `m` columns, or `n`, with ones on its diagonal.

- name: new_empty
  signature: "Tensor (Tensor input, Shape... size, *, DataType dtype=None, Device device=None) => NewEmpty"
  function: false
  method: true
  creates: constant
  doc: |
    `empty`, by default with this tensor's dtype and device.

- name: new_zeros
  signature: "Tensor (Tensor input, Shape... size, *, DataType dtype=None, Device device=None) => NewZeros"
  function: false
  method: true
  creates: constant
  doc: |
    `zeros`, by default with this tensor's dtype and device.

- name: new_ones
  signature: "Tensor (Tensor input, Shape... size, *, DataType dtype=None, Device device=None) => NewOnes"
  function: false
  method: true
  creates: constant
  doc: |
    `ones`, by default with this tensor's dtype and device.

- name: new_full
  signature: "Tensor (Tensor input, Shape size, Scalar fill_value, *, DataType dtype=None, Device device=None) => NewFull"
  function: false
  method: true
  creates: constant
  doc: |
    `full`, by default with this tensor's dtype and device.
