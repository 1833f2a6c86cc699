- name: manual_seed
  signature: "Void (Seed seed) => ManualSeed"
  doc: |
    Restarts the random numbers of every device. The same calls then give the same values, with
    any number of threads. They are not PyTorch's values.

- name: rand
  signature: "Tensor (Shape... size, *, DataType dtype=None, Device device=None) => Rand"
  creates: values
  doc: Uniform random numbers in [0, 1).

- name: randn
  signature: "Tensor (Shape... size, *, DataType dtype=None, Device device=None) => Randn"
  creates: values
  doc: Normal random numbers with mean 0 and variance 1.

- name: randint
  signature:
    - "Tensor (Int64 high, Shape size, *, DataType dtype=None, Device device=None) => RandintFromZero"
    - "Tensor (Int64 low, Int64 high, Shape size, *, DataType dtype=None, Device device=None) => Randint"
  creates: values
  doc: |
    Uniform random integers in [low, high). The dtype must hold each of them exactly.

    >>> flow.randint(3, 4, (2,))
    tensor([3, 3])

- name: rand_like
  signature: "Tensor (Tensor input, *, DataType dtype=None, Device device=None) => RandLike"
  creates: values
  doc: |
    `rand`, laid out as by `empty_like`.

- name: randn_like
  signature: "Tensor (Tensor input, *, DataType dtype=None, Device device=None) => RandnLike"
  creates: values
  doc: |
    `randn`, laid out as by `empty_like`.

- name: randint_like
  signature:
    - "Tensor (Tensor input, Int64 high, *, DataType dtype=None, Device device=None) => RandintLikeFromZero"
    - "Tensor (Tensor input, Int64 low, Int64 high, *, DataType dtype=None, Device device=None) => RandintLike"
  creates: values
  doc: |
    `randint`, laid out as by `empty_like`.

- name: randperm
  signature: "Tensor (Int64 n, *, DataType dtype=None, Device device=None) => RandPerm"
  creates: values
  doc: |
    The integers in [0, n) in a random order, by default as int64. The dtype must hold each exactly.

- name: normal_
  signature: "Tensor (Tensor input, Double mean=0, Double std=1) => NormalInPlace"
  function: false
  method: true
  mutates: input
  grad:
    input: ZerosLike(grad)
  sbp: random
  doc: Fills the tensor with normal random numbers.

- name: uniform_
  signature: "Tensor (Tensor input, Double a=0, Double b=1) => UniformInPlace"
  function: false
  method: true
  mutates: input
  grad:
    input: ZerosLike(grad)
  sbp: random
  doc: Fills the tensor with uniform random numbers in [a, b).
