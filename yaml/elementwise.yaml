- name: maximum
  signature: "Tensor (Tensor input, Tensor other) => Maximum"
  method: true
  doc: |
    The larger of each pair of elements, with broadcasting and type promotion. A NaN wins.

    >>> flow.maximum(flow.tensor([1, 5]), flow.tensor(2.5))
    tensor([2.5000, 5.0000])

- name: minimum
  signature: "Tensor (Tensor input, Tensor other) => Minimum"
  method: true
  doc: The smaller of each pair of elements, with broadcasting and type promotion. A NaN wins.

- name: fill_
  signature: "Tensor (Tensor input, Scalar value) => FillInPlace"
  function: false
  method: true
  mutates: input
  doc: |
    Sets every element to `value`, which must fit the dtype.

    >>> flow.empty(2).fill_(3)
    tensor([3., 3.])

- name: zero_
  signature: "Tensor (Tensor input) => ZeroInPlace"
  function: false
  method: true
  mutates: input
  doc: Sets every element to 0.
