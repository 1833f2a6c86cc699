# docs/guides/global-tensors.md explains these ops.
- name: to_global
  aliases: [local_to_global, global_to_global]
  signature: "Tensor (Tensor input, Placement placement=None, Sbp sbp=None, *, Sbp grad_sbp=None, Bool check_meta=True, Bool copy=False) => ToGlobal"
  method: true
  collective: world
  grad: manual
  doc: |
    Combines the ranks' local tensors into one global tensor, or redistributes a global tensor.

    A global tensor is one logical tensor whose data is spread over several ranks. Its placement
    names those ranks and their device type. Its SBP (split, broadcast or partial sum) says what
    each rank holds: a slice, a full copy, or one term of a sum. Every rank of the job must make
    this call, even those outside the placement.

    A local `input` becomes this rank's piece, and split pieces of unequal lengths are
    rebalanced. The result shares the memory of `input` if every rank's tensor is contiguous and
    on the placement's device, and no rebalancing is needed. With `flow.sbp.broadcast`, all
    ranks get the first rank's values, so their local tensors are overwritten unless `copy` is
    True.

    A global `input` keeps its values, and only its placement or SBP changes.
  parameters:
    input: This rank's piece, or a global tensor.
    placement: >-
      The ranks and device type of the result, from `flow.placement`. It is required for a local
      `input`. For a global one, the default, None, keeps its placement.
    sbp: >-
      The SBP of the result: `flow.sbp.split(dim)`, `flow.sbp.broadcast` or `flow.sbp.partial_sum`.
      It is required for a local `input`. For a global one, the default, None, keeps its SBP.
    grad_sbp: >-
      An SBP to which the result's gradient is converted before it flows back to `input`. The
      default, None, adds no such step.
    check_meta: >-
      Has no effect, and is accepted for compatibility with OneFlow. The ranks always compare their
      shapes and dtypes.
    copy: If True, the result never shares memory with `input`.
  returns: >-
    A global tensor with the dtype and shape of `input`, except that the lengths of local pieces add
    up along a split dimension. A global `input` is returned itself if nothing changes and `copy` is
    False.
  raises:
    RuntimeError: >-
      `input` is local and `placement` or `sbp` is missing, `sbp` or `grad_sbp` splits a dimension
      that the tensor lacks, or the placement's GPU is not available.
    flow.comm.MismatchError: >-
      The ranks pass different arguments, their local tensors differ in dtype or in a dimension that
      is not split, or another rank's arguments are invalid.
    flow.comm.PeerError: Another rank has exited or abandoned the call.
    flow.comm.TimeoutError: >-
      Another rank has not responded within the time set by `flow.comm.set_timeout`.
  example: |
    >>> rank, size = flow.env.get_rank(), flow.env.get_world_size()
    >>> x = flow.tensor([rank]).to_global(flow.placement.all("cpu"), flow.sbp.split(0))
    >>> x.tolist() == list(range(size))
    True
    >>> x.to_global(sbp=flow.sbp.broadcast).sbp
    (oneflow.sbp.broadcast,)

- name: to_local
  signature: "Tensor (Tensor input, *, Bool copy=False, Sbp grad_sbp=None) => ToLocal"
  method: true
  grad: {input: "ToLocalGrad(grad, input.spec, grad_sbp)"}
  sbp: manual
  doc: |
    Returns the piece of a global tensor that this rank holds, as an ordinary local tensor.

    The piece depends on the tensor's SBP, which says how it is distributed: it is a slice for
    `flow.sbp.split`, the whole tensor for `flow.sbp.broadcast`, and one term of the sum for
    `flow.sbp.partial_sum`. To get all the values on every rank, call
    `to_global(sbp=flow.sbp.broadcast)` first.

    Gradients flow back to the global tensor. Unless it is split, every rank must give its piece
    the same gradient, or `backward` fails. If the ranks' gradients differ and are to be added
    up, pass `grad_sbp=flow.sbp.partial_sum`.
  parameters:
    input: A global tensor.
    copy: If True, the result is a copy. By default it shares the global tensor's memory.
    grad_sbp: >-
      How the ranks' gradients combine for a tensor that is not split: `flow.sbp.broadcast` if they
      are equal, or `flow.sbp.partial_sum` if they add up. The default, None, means that they are
      equal, or for a split tensor that they are split in the same way.
  returns: >-
    A local tensor with the dtype of `input`, which is empty on a rank outside the tensor's
    placement. For a view that cuts the split dimension, such as `x[0]` of a tensor split along
    dimension 0, it is a copy, which is read-only unless `copy` is True.
  raises:
    RuntimeError: >-
      `input` is not a global tensor, or `grad_sbp` differs from the tensor's SBP and one of the two
      is a split.
  example: |
    >>> rank, size = flow.env.get_rank(), flow.env.get_world_size()
    >>> x = flow.arange(2 * size, placement=flow.placement.all("cpu"), sbp=flow.sbp.split(0))
    >>> x.to_local().tolist() == [2 * rank, 2 * rank + 1]
    True

- name: is_global
  metadata: true
  signature: "Bool (Tensor input) => IsGlobal"
  function: false
  attribute: true
  sbp: manual
  doc: |
    Tells whether this is a global tensor, whose data is distributed over a set of ranks (its
    placement).
  parameters: &attribute
    input: The tensor whose attribute is read.
  returns: A bool, which is the opposite of `is_local`.
  example: |
    >>> x = flow.ones(2)
    >>> x.is_global, x.to_global(flow.placement.all("cpu"), flow.sbp.broadcast).is_global
    (False, True)

- name: is_local
  metadata: true
  signature: "Bool (Tensor input) => IsLocal"
  function: false
  attribute: true
  sbp: manual
  doc: |
    Tells whether this is an ordinary tensor that belongs to the calling process alone, as
    opposed to a global tensor that is distributed over ranks.
  parameters: *attribute
  returns: A bool, which is the opposite of `is_global`.
  example: |
    >>> x = flow.ones(2, placement=flow.placement.all("cpu"), sbp=flow.sbp.broadcast)
    >>> x.is_local, x.to_local().is_local
    (False, True)

- name: placement
  metadata: true
  signature: "Placement (Tensor input) => PlacementOf"
  function: false
  attribute: true
  sbp: manual
  doc: |
    Returns the placement of a global tensor: the ranks that hold its data, and their device
    type.
  parameters: *attribute
  returns: A `flow.placement`, which has the attributes `type` and `ranks`.
  raises: &not_global
    RuntimeError: The tensor is not a global tensor.
  example: |
    >>> x = flow.ones(2, placement=flow.placement("cpu", [0]), sbp=flow.sbp.broadcast)
    >>> x.placement
    oneflow.placement(type="cpu", ranks=[0])

- name: sbp
  metadata: true
  signature: "SbpTuple (Tensor input) => SbpOf"
  function: false
  attribute: true
  sbp: manual
  doc: |
    Returns the SBP (split, broadcast or partial sum) of a global tensor, which says how the
    ranks' pieces make up the whole.

    With `flow.sbp.split(dim)` each rank holds a slice along `dim`, with `flow.sbp.broadcast` a
    full copy, and with `flow.sbp.partial_sum` one term of an elementwise sum.
  parameters: *attribute
  returns: >-
    A tuple with one SBP. As in OneFlow, it has an entry for each dimension of the placement, and
    placements here are always 1-D.
  raises: *not_global
  example: |
    >>> x = flow.ones(4, 2, placement=flow.placement.all("cpu"), sbp=flow.sbp.split(0))
    >>> x.sbp
    (oneflow.sbp.split(dim=0),)
    >>> x.T.sbp
    (oneflow.sbp.split(dim=1),)

- name: _whole
  signature: "Tensor (Tensor input) => Whole"
  grad: none
  sbp: manual
  doc: Returns all the elements of a tensor as a local tensor, on every rank of the job.

- name: _compare_lineage
  signature: "Void (Tensor input) => CompareLineage"
  metadata: true
  grad: manual
  doc: Fails on the ranks of a global tensor if they have made or changed it in different ways.

- name: split
  module: sbp
  signature: "Sbp (Int64 dim) => SplitSbp"
  doc: |
    Returns the SBP that splits a global tensor along `dim`, so that each rank holds one slice.

    An SBP (split, broadcast or partial sum) says how a global tensor is distributed over its
    ranks. The slices are as equal as possible, with the longer ones on the first ranks, as in
    `np.array_split`. A slice may be empty. PyTorch's `DTensor` calls this `Shard(dim)`.
  parameters:
    dim: The dimension to split. It cannot be negative.
  returns: >-
    An SBP, to pass as the `sbp` argument of `to_global` or of a function that creates a tensor.
  raises:
    RuntimeError: >-
      `dim` is not between 0 and 63.
  example: |
    >>> size = flow.env.get_world_size()
    >>> x = flow.zeros(3, 2 * size, placement=flow.placement.all("cpu"), sbp=flow.sbp.split(1))
    >>> x.to_local().shape
    oneflow.Size([3, 2])
