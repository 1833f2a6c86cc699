- name: _manual_seed
  signature: "Void (Seed seed) => ManualSeed"
  doc: Seeds the default generator.

- name: rand
  signature: "Tensor (Shape... size, *, DataType dtype=None, Device device=None, Generator generator=None) => Rand"
  creates: draws
  doc: |
    Returns a tensor of random numbers drawn uniformly from the interval [0, 1).

    For a complex dtype, the real and imaginary parts are drawn separately. Call
    `flow.manual_seed` to make the values reproducible. They differ from PyTorch's for the same
    seed.
  parameters: &sized
    size: The shape, as separate ints or as one sequence of ints.
    dtype: A floating-point or complex dtype. The default, None, means `flow.float32`.
    device: &device The device of the result. The default, None, means the CPU.
    generator: &generator >-
      The `flow.Generator` to draw from. The default, None, means `flow.default_generator`.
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
  signature: "Tensor (Shape... size, *, DataType dtype=None, Device device=None, Generator generator=None) => Randn"
  creates: draws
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
    - "Tensor (Int64 high, Shape size, *, DataType dtype=None, Device device=None, Generator generator=None) => RandintFromZero"
    - "Tensor (Int64 low, Int64 high, Shape size, *, DataType dtype=None, Device device=None, Generator generator=None) => Randint"
  creates: draws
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
    generator: *generator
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
  signature: "Tensor (Tensor input, *, DataType dtype=None, Device device=None, Generator generator=None) => RandLike"
  creates: draws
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
    generator: *generator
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
  signature: "Tensor (Tensor input, *, DataType dtype=None, Device device=None, Generator generator=None) => RandnLike"
  creates: draws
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
    - "Tensor (Tensor input, Int64 high, *, DataType dtype=None, Device device=None, Generator generator=None) => RandintLikeFromZero"
    - "Tensor (Tensor input, Int64 low, Int64 high, *, DataType dtype=None, Device device=None, Generator generator=None) => RandintLike"
  creates: draws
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
  signature: "Tensor (Int64 n, *, DataType dtype=None, Device device=None, Generator generator=None) => RandPerm"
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
    generator: *generator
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
  signature: "Tensor (Tensor input, Double mean=0, Double std=1, *, Generator generator=None) => NormalInPlace"
  <<: &fills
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
    generator: *generator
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
  signature: "Tensor (Tensor input, Double a=0, Double b=1, *, Generator generator=None) => UniformInPlace"
  <<: *fills
  doc: |
    Fills the tensor in place with random numbers drawn uniformly from the interval [a, b).

    In a complex tensor, the real and imaginary parts are drawn separately. Call
    `flow.manual_seed` to make the values reproducible. They differ from PyTorch's for the same
    seed.
  parameters:
    input: *self
    a: The lower bound, which is included. The default is 0.
    b: The upper bound, which is not included unless it equals `a`. The default is 1.
    generator: *generator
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

- name: normal
  signature:
    - "Tensor (Tensor mean, Tensor std, *, Generator generator=None) => NormalOfTensors"
    - "Tensor (Tensor mean, Double std=1, *, Generator generator=None) => NormalOfMeans"
    - "Tensor (Double mean, Tensor std, *, Generator generator=None) => NormalOfDeviations"
    - "Tensor (Double mean, Double std, Shape size, *, DataType dtype=None, Device device=None, Generator generator=None) => NormalOfSize"
  creates: draws
  grad:
    - &no_slope
      mean: ZerosOf(mean.spec)
      std: ZerosOf(std.spec)
    - *no_slope
    - *no_slope
    - none
  sbp: random
  doc: |
    Returns random numbers drawn from normal distributions with the given means and standard
    deviations.

    As in PyTorch, the gradients of `mean` and `std` are 0. For a draw that autograd can
    differentiate, write `mean + std * flow.randn_like(mean)`.
  parameters:
    mean: The mean, as a number or as a tensor with one for each element.
    std: >-
      The standard deviation, as a number or as a real tensor that broadcasts with `mean`. It is 1
      if left out.
    size: The shape, as a sequence of ints, if `mean` and `std` are both numbers.
    dtype: With `size`, a floating-point or complex dtype. The default, None, means `flow.float32`.
    device: With `size`, the device of the result. The default, None, means the CPU.
    generator: *generator
  returns: >-
    A new tensor of shape `size`, or of the shape that `mean` and `std` broadcast to. It has the
    dtype of `mean` if that is a tensor, and otherwise that of a tensor `std`.
  raises:
    NotImplementedError: >-
      The result would have an integer dtype or bool, or `std` is complex.
    RuntimeError: >-
      A standard deviation is negative or NaN, the shapes do not broadcast, the tensors are on
      different devices, or an option cannot be met, such as a GPU that is not available.
  example: |
    >>> flow.normal(flow.tensor([0.0, 100.0]), 0.01).round().abs()
    tensor([  0., 100.])
    >>> flow.normal(5, 2, (2, 3)).shape
    oneflow.Size([2, 3])

- name: bernoulli
  signature:
    - "Tensor (Tensor input, *, Generator generator=None) => Bernoulli"
    - "Tensor (Tensor input, Double p, *, Generator generator=None) => BernoulliLike"
  method: true
  grad:
    input: ZerosLike(grad)
  sbp: random
  doc: |
    Returns a tensor in which each element is 1 with the probability that `input` has there, and
    otherwise 0.
  parameters:
    input: The probabilities, in a floating-point tensor.
    p: One probability for all the elements. If it is given, the values of `input` are not read.
    generator: *generator
  returns: A new tensor with the shape and dtype of `input`.
  raises:
    NotImplementedError: >-
      `input` is complex, or it holds the probabilities and is not floating-point.
    RuntimeError: A probability is less than 0, greater than 1 or NaN.
  example: |
    >>> flow.bernoulli(flow.tensor([0.0, 1.0]))
    tensor([0., 1.])
    >>> round(flow.full((100_000,), 0.3).bernoulli().mean().item(), 1)
    0.3

- name: bernoulli_
  signature:
    - "Tensor (Tensor input, Double p=0.5, *, Generator generator=None) => BernoulliInPlace"
    - "Tensor (Tensor input, Tensor p, *, Generator generator=None) => BernoulliOfTensorInPlace"
  <<: *fills
  grad:
    input: ZerosLike(grad)
    p: ZerosOf(p.spec)
  doc: |
    Sets each element of the tensor to 1 with probability `p`, and otherwise to 0.
  parameters:
    input: *self
    p: >-
      The probability, as a number or as a floating-point tensor that broadcasts to this one. The
      default is 0.5.
    generator: *generator
  returns: The tensor itself.
  raises:
    NotImplementedError: The tensor is complex, or a tensor `p` is not floating-point.
    RuntimeError: >-
      A probability is less than 0, greater than 1 or NaN, `p` does not broadcast, or the tensor is
      read-only, has elements that share memory, or is a leaf that requires a gradient (or a view of
      one) while autograd is recording.
  example: |
    >>> keep = flow.empty(100_000, dtype=flow.bool).bernoulli_(0.9)
    >>> round(keep.float().mean().item(), 1)
    0.9

- name: multinomial
  signature: "Tensor (Tensor input, Int64 num_samples, Bool replacement=False, *, Generator generator=None) => Multinomial"
  method: true
  grad: none
  sbp: random
  doc: |
    Draws indices at random, each with a probability in proportion to its weight in `input`.

    The weights need not add up to 1. An index whose weight is 0 is never drawn.
  parameters:
    input: >-
      The weights, in a floating-point tensor with 1 or 2 dimensions. Each row of a matrix is a
      distribution of its own.
    num_samples: How many indices to draw from each row.
    replacement: Whether an index can be drawn more than once in a row.
    generator: *generator
  returns: >-
    A new int64 tensor with the shape of `input`, except that its last size is `num_samples`. The
    indices are in the order in which they were drawn.
  raises:
    NotImplementedError: >-
      `input` is not floating-point.
    RuntimeError: >-
      `input` has the wrong number of dimensions, a weight is negative, infinite or NaN, all the
      weights of a row are 0, `num_samples` is less than 1, or without `replacement` a row has fewer
      than `num_samples` weights above 0.
  example: |
    >>> weights = flow.tensor([0.0, 10.0, 3.0, 0.0])
    >>> sorted(flow.multinomial(weights, 2).tolist())
    [1, 2]
    >>> flow.multinomial(weights.expand(3, 4), 5, replacement=True).shape
    oneflow.Size([3, 5])

- name: exponential_
  signature: "Tensor (Tensor input, Double lambd=1, *, Generator generator=None) => ExponentialInPlace"
  <<: *fills
  doc: |
    Fills the tensor in place with random numbers drawn from an exponential distribution, whose
    density is `lambd * exp(-lambd * x)`.
  parameters:
    input: *self
    lambd: The rate, which is 1 over the mean. The default is 1.
    generator: *generator
  returns: The tensor itself.
  raises:
    NotImplementedError: &not_real The tensor's dtype is not real floating-point.
    RuntimeError: >-
      `lambd` is not greater than 0, or the tensor is read-only, has elements that share memory, or
      is a leaf that requires a gradient (or a view of one) while autograd is recording.
  example: |
    >>> round(flow.empty(100_000).exponential_(2).mean().item(), 1)
    0.5

- name: cauchy_
  signature: "Tensor (Tensor input, Double median=0, Double sigma=1, *, Generator generator=None) => CauchyInPlace"
  <<: *fills
  doc: |
    Fills the tensor in place with random numbers drawn from a Cauchy distribution.
  parameters:
    input: *self
    median: The center of the distribution, 0 by default.
    sigma: The distance from the median to either quartile, 1 by default.
    generator: *generator
  returns: The tensor itself.
  raises:
    NotImplementedError: *not_real
    RuntimeError: >-
      `sigma` is not greater than 0, or the tensor is read-only, has elements that share memory, or
      is a leaf that requires a gradient (or a view of one) while autograd is recording.
  example: |
    >>> x = flow.empty(100_000).cauchy_(5, 2)
    >>> round(((3 < x) & (x < 7)).float().mean().item(), 1)
    0.5

- name: log_normal_
  signature: "Tensor (Tensor input, Double mean=1, Double std=2, *, Generator generator=None) => LogNormalInPlace"
  <<: *fills
  doc: |
    Fills the tensor in place with random numbers whose logarithms are normally distributed.
  parameters:
    input: *self
    mean: The mean of the logarithms, 1 by default.
    std: The standard deviation of the logarithms, 2 by default.
    generator: *generator
  returns: The tensor itself.
  raises:
    NotImplementedError: *not_real
    RuntimeError: >-
      `std` is not greater than 0, or the tensor is read-only, has elements that share memory, or is
      a leaf that requires a gradient (or a view of one) while autograd is recording.
  example: |
    >>> logs = flow.empty(100_000).log_normal_(5, 2).log()
    >>> round(logs.mean().item()), round(logs.std().item())
    (5, 2)

- name: geometric_
  signature: "Tensor (Tensor input, Double p, *, Generator generator=None) => GeometricInPlace"
  <<: *fills
  doc: |
    Fills the tensor in place with random numbers drawn from a geometric distribution: the number
    of trials up to and including the first success.

    A number that is too large for an integer dtype is replaced by the largest that fits.
  parameters:
    input: *self
    p: The probability that a trial succeeds.
    generator: *generator
  returns: The tensor itself.
  raises:
    NotImplementedError: &is_complex The tensor is complex.
    RuntimeError: >-
      `p` is not strictly between 0 and 1, or the tensor is read-only, has elements that share
      memory, or is a leaf that requires a gradient (or a view of one) while autograd is recording.
  example: |
    >>> x = flow.empty(100_000).geometric_(0.25)
    >>> x.min(), round(x.mean().item())
    (tensor(1.), 4)

- name: random_
  signature:
    - "Tensor (Tensor input, *, Generator generator=None) => RandomInPlace"
    - "Tensor (Tensor input, Int64 to, *, Generator generator=None) => RandomBelowInPlace"
    - "Tensor (Tensor input, Int64 start, /, Int64? to, *, Generator generator=None) => RandomBetweenInPlace"
  <<: *fills
  doc: |
    Fills the tensor in place with random integers drawn uniformly from `start` up to but not
    including `to`.
  parameters:
    input: *self
    start: The smallest integer that can be drawn. It is 0 if left out.
    to: >-
      One more than the largest integer that can be drawn. If it is None or left out, the range goes
      as far as the dtype holds every integer, such as to 127 for int8 and to `2**24` for float32.
    generator: *generator
  returns: The tensor itself.
  raises:
    NotImplementedError: *is_complex
    RuntimeError: >-
      The range is empty, the dtype cannot represent all of it exactly, or the tensor is read-only,
      has elements that share memory, or is a leaf that requires a gradient (or a view of one) while
      autograd is recording.
  example: |
    >>> dice = flow.empty(1000).random_(1, 7)
    >>> dice.min(), dice.max()
    (tensor(1.), tensor(6.))
