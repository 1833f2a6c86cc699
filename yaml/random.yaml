- name: manual_seed
  signature: "Void (Seed seed) => ManualSeed"
  doc: |
    Restarts the random numbers of every device. The same calls then give the same values, with
    any number of threads. They are not PyTorch's values.

- name: rand
  signature: "Tensor (Shape... size, *, DataType dtype=None, Device device=None) => Rand"
  doc: Uniform random numbers in [0, 1).

- name: randn
  signature: "Tensor (Shape... size, *, DataType dtype=None, Device device=None) => Randn"
  doc: Normal random numbers with mean 0 and variance 1.

- name: randint
  signature:
    - "Tensor (Int64 high, Shape size, *, DataType dtype=None, Device device=None) => RandintFromZero"
    - "Tensor (Int64 low, Int64 high, Shape size, *, DataType dtype=None, Device device=None) => Randint"
  doc: |
    Uniform random integers in [low, high). The dtype must hold each of them exactly.

    >>> flow.randint(3, 4, (2,))
    tensor([3, 3])

- name: rand_like
  signature: "Tensor (Tensor input, *, DataType dtype=None, Device device=None) => RandLike"
  doc: |
    `rand`, laid out as by `empty_like`.

- name: randn_like
  signature: "Tensor (Tensor input, *, DataType dtype=None, Device device=None) => RandnLike"
  doc: |
    `randn`, laid out as by `empty_like`.

- name: randint_like
  signature:
    - "Tensor (Tensor input, Int64 high, *, DataType dtype=None, Device device=None) => RandintLikeFromZero"
    - "Tensor (Tensor input, Int64 low, Int64 high, *, DataType dtype=None, Device device=None) => RandintLike"
  doc: |
    `randint`, laid out as by `empty_like`.
