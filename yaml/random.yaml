- name: manual_seed
  signature: "Void (Seed seed) => ManualSeed"
  doc: |
    Seeds the random number generator of this process, for the CPU and all GPUs.

    After the same seed, the same sequence of calls gives the same values, with any number of
    threads. The values differ from PyTorch's for the same seed. Until you set a seed, each
    process starts from an unpredictable one.
  parameters:
    seed: An int from `-2**63` to `2**64 - 1`. A negative seed is taken modulo `2**64`.
  returns: None. Unlike in PyTorch, there is no generator object to return.
  raises:
    ValueError: >-
      `seed` is out of range.
  example: |
    >>> flow.manual_seed(0)
    >>> first = flow.rand(3)
    >>> flow.manual_seed(0)
    >>> flow.equal(flow.rand(3), first)
    True
    >>> flow.manual_seed(np.random.default_rng().integers(2**63))  # Unpredictable again.

- name: rand
  signature: "Tensor (Shape... size, *, DataType dtype=None, Device device=None) => Rand"
  creates: values
  doc: |
    Returns a tensor of random numbers drawn uniformly from the interval [0, 1).

    For a complex dtype, the real and imaginary parts are drawn separately. Call
    `flow.manual_seed` to make the values reproducible. They differ from PyTorch's for the same
    seed.
  parameters: &sized
    size: The shape, as separate ints or as one sequence of ints.
    dtype: A floating-point or complex dtype. The default, None, means `flow.float32`.
    device: &device The device of the result. The default, None, means the CPU.
  returns: &new_tensor A new contiguous tensor of shape `size`.
  raises: &bad_size_or_dtype
    NotImplementedError: >-
      `dtype` is an integer dtype or bool.
    RuntimeError: >-
      A size is negative, or an option cannot be met, such as a GPU that is not available,
      `placement` without `sbp`, or `requires_grad` with an integer dtype.
  example: |
    >>> x = flow.rand(2, 3)
    >>> x.shape
    oneflow.Size([2, 3])
    >>> ((0 <= x) & (x < 1)).all()
    tensor(True)

- name: randn
  signature: "Tensor (Shape... size, *, DataType dtype=None, Device device=None) => Randn"
  creates: values
  doc: |
    Returns a tensor of random numbers drawn from the normal distribution with mean 0 and
    variance 1.

    For a complex dtype, the real and imaginary parts each have variance 1/2. Call
    `flow.manual_seed` to make the values reproducible. They differ from PyTorch's for the same
    seed.
  parameters: *sized
  returns: *new_tensor
  raises: *bad_size_or_dtype
  example: |
    >>> x = flow.randn(100_000)
    >>> abs(x.mean().item()) < 0.1, abs(x.std().item() - 1) < 0.1
    (True, True)

- name: randint
  signature:
    - "Tensor (Int64 high, Shape size, *, DataType dtype=None, Device device=None) => RandintFromZero"
    - "Tensor (Int64 low, Int64 high, Shape size, *, DataType dtype=None, Device device=None) => Randint"
  creates: values
  doc: |
    Returns a tensor of random integers drawn uniformly from `low` up to but not including
    `high`.

    Call `flow.manual_seed` to make the values reproducible. They differ from PyTorch's for the
    same seed.
  parameters:
    high: &high One more than the largest integer that can be drawn.
    size: The shape, as a sequence of ints.
    dtype: >-
      The dtype of the result, which must represent every integer in the range exactly. The default,
      None, means `flow.int64`.
    device: *device
    low: &low The smallest integer that can be drawn. It is 0 if left out.
  returns: *new_tensor
  raises:
    RuntimeError: >-
      `low` is not less than `high`, the dtype cannot represent the whole range exactly, a size is
      negative, or an option cannot be met, such as a GPU that is not available, `placement` without
      `sbp`, or `requires_grad` with an integer dtype.
  example: |
    >>> dice = flow.randint(1, 7, (1000,))
    >>> dice.min(), dice.max()
    (tensor(1), tensor(6))

- name: rand_like
  signature: "Tensor (Tensor input, *, DataType dtype=None, Device device=None) => RandLike"
  creates: values
  memory_format: true
  doc: |
    Returns a tensor with the shape of `input`, filled with random numbers drawn uniformly from
    the interval [0, 1).

    For a complex dtype, the real and imaginary parts are drawn separately. Call
    `flow.manual_seed` to make the values reproducible. They differ from PyTorch's for the same
    seed.
  parameters: &like
    input: The tensor whose shape the result takes. Its values are not read.
    dtype: A floating-point or complex dtype. The default, None, means that of `input`.
    device: The device of the result. The default, None, means that of `input`.
  returns: &like_tensor >-
    A new tensor with the shape of `input`. Its dimensions are in the same order in memory as those
    of `input`. If `input` is a global tensor, the result is by default global on the same ranks:
    split like `input` if that is split, and otherwise broadcast (a full copy on each rank).
  raises: &bad_like
    NotImplementedError: The result would have an integer dtype or bool.
    RuntimeError: >-
      An option cannot be met, such as a GPU that is not available or `placement` without `sbp`.
  example: |
    >>> x = flow.rand_like(flow.zeros(2, 3, dtype=flow.float64))
    >>> x.shape, x.dtype
    (oneflow.Size([2, 3]), oneflow.float64)
    >>> ((0 <= x) & (x < 1)).all()
    tensor(True)

- name: randn_like
  signature: "Tensor (Tensor input, *, DataType dtype=None, Device device=None) => RandnLike"
  creates: values
  memory_format: true
  doc: |
    Returns a tensor with the shape of `input`, filled with random numbers drawn from the normal
    distribution with mean 0 and variance 1.

    For a complex dtype, the real and imaginary parts each have variance 1/2. Call
    `flow.manual_seed` to make the values reproducible. They differ from PyTorch's for the same
    seed.
  parameters: *like
  returns: *like_tensor
  raises: *bad_like
  example: |
    >>> noise = flow.randn_like(flow.zeros(2, 3, dtype=flow.float64))
    >>> noise.shape, noise.dtype
    (oneflow.Size([2, 3]), oneflow.float64)

- name: randint_like
  signature:
    - "Tensor (Tensor input, Int64 high, *, DataType dtype=None, Device device=None) => RandintLikeFromZero"
    - "Tensor (Tensor input, Int64 low, Int64 high, *, DataType dtype=None, Device device=None) => RandintLike"
  creates: values
  memory_format: true
  doc: |
    Returns a tensor with the shape of `input`, filled with random integers drawn uniformly from
    `low` up to but not including `high`.

    Call `flow.manual_seed` to make the values reproducible. They differ from PyTorch's for the
    same seed.
  parameters:
    <<: *like
    high: *high
    dtype: >-
      The dtype of the result, which must represent every integer in the range exactly. The default,
      None, means that of `input`, even if it is floating-point.
    low: *low
  returns: *like_tensor
  raises:
    RuntimeError: >-
      `low` is not less than `high`, the dtype cannot represent the whole range exactly, or an
      option cannot be met, such as a GPU that is not available, `placement` without `sbp`, or
      `requires_grad` with an integer dtype.
  example: |
    >>> dice = flow.randint_like(flow.zeros(1000), 1, 7)
    >>> dice.min(), dice.max()
    (tensor(1.), tensor(6.))

- name: randperm
  signature: "Tensor (Int64 n, *, DataType dtype=None, Device device=None) => RandPerm"
  creates: values
  doc: |
    Returns a random permutation of the integers from 0 to `n - 1`.

    Call `flow.manual_seed` to make the values reproducible. They differ from PyTorch's for the
    same seed.
  parameters:
    n: The number of integers.
    dtype: >-
      The dtype of the result, which must represent each of the integers exactly. The default, None,
      means `flow.int64`.
    device: *device
  returns: A new 1-D tensor with `n` elements.
  raises:
    RuntimeError: >-
      `n` is negative, the dtype cannot represent all the integers exactly, or an option cannot be
      met, such as a GPU that is not available, `placement` without `sbp`, or `requires_grad` with
      an integer dtype.
  example: |
    >>> sorted(flow.randperm(5).tolist())
    [0, 1, 2, 3, 4]

- name: normal_
  signature: "Tensor (Tensor input, Double mean=0, Double std=1) => NormalInPlace"
  function: false
  method: true
  mutates: input
  grad:
    input: ZerosLike(grad)
  sbp: random_fill
  doc: |
    Fills the tensor in place with random numbers drawn from a normal distribution.

    In a complex tensor, the real and imaginary parts each have mean `mean` and standard
    deviation `std / sqrt(2)`. Call `flow.manual_seed` to make the values reproducible. They
    differ from PyTorch's for the same seed.
  parameters:
    input: &self The tensor on which the method is called.
    mean: The mean of the distribution, 0 by default.
    std: The standard deviation of the distribution, 1 by default.
  returns: The tensor itself.
  raises:
    NotImplementedError: &not_float The tensor has an integer dtype or bool.
    RuntimeError: >-
      `std` is negative or NaN, or the tensor is read-only, has elements that share memory, or is a
      leaf that requires a gradient (or a view of one) while autograd is recording.
  example: |
    >>> x = flow.empty(100_000).normal_(mean=5, std=2)
    >>> round(x.mean().item()), round(x.std().item())
    (5, 2)

- name: uniform_
  signature: "Tensor (Tensor input, Double a=0, Double b=1) => UniformInPlace"
  function: false
  method: true
  mutates: input
  grad:
    input: ZerosLike(grad)
  sbp: random_fill
  doc: |
    Fills the tensor in place with random numbers drawn uniformly from the interval [a, b).

    In a complex tensor, the real and imaginary parts are drawn separately. Call
    `flow.manual_seed` to make the values reproducible. They differ from PyTorch's for the same
    seed.
  parameters:
    input: *self
    a: The lower bound, which is included. The default is 0.
    b: The upper bound, which is not included unless it equals `a`. The default is 1.
  returns: The tensor itself.
  raises:
    NotImplementedError: *not_float
    RuntimeError: >-
      `a` is greater than `b`, `b - a` is not finite, the dtype cannot hold a bound, or the tensor
      is read-only, has elements that share memory, or is a leaf that requires a gradient (or a view
      of one) while autograd is recording.
  example: |
    >>> x = flow.empty(1000).uniform_(-2, 2)
    >>> ((-2 <= x) & (x < 2)).all()
    tensor(True)
