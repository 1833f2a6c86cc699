# docs/global.md explains these.
- name: to_global
  aliases: [local_to_global, global_to_global]
  signature: "Tensor (Tensor input, Placement placement=None, Sbp sbp=None, *, Sbp grad_sbp=None, Bool check_meta=True, Bool copy=False) => ToGlobal"
  method: true
  collective: world
  grad: manual
  doc: |
    A local tensor becomes this rank's piece, and shares its memory unless `copy`. With `broadcast`,
    the first rank's values are written to the others'. A global tensor keeps its values, and gets
    the new `placement` or `sbp`. Its gradient passes through `grad_sbp`. The ranks always compare
    their shapes and dtypes, whatever `check_meta` says.

    >>> x = flow.ones(2).to_global(flow.placement.all("cpu"), flow.sbp.split(0))
    >>> x.to_global(sbp=flow.sbp.broadcast).sbp
    (oneflow.sbp.broadcast,)

- name: to_local
  signature: "Tensor (Tensor input, *, Bool copy=False, Sbp grad_sbp=None) => ToLocal"
  method: true
  grad: {input: "ToLocalGrad(grad, input.spec, grad_sbp)"}
  sbp: manual
  doc: |
    This rank's piece, which is empty outside the placement. Unless the tensor is split, every rank
    must give the result the same gradient, or say with `grad_sbp=flow.sbp.partial_sum` that
    theirs add up.

- name: is_global
  signature: "Bool (Tensor input) => IsGlobal"
  function: false
  attribute: true
  sbp: manual
  doc: Whether the tensor has a placement.

- name: is_local
  signature: "Bool (Tensor input) => IsLocal"
  function: false
  attribute: true
  sbp: manual
  doc: Whether the tensor belongs to this rank alone.

- name: placement
  signature: "Placement (Tensor input) => PlacementOf"
  function: false
  attribute: true
  sbp: manual
  doc: The ranks that hold a global tensor, and their kind of device.

- name: sbp
  signature: "SbpTuple (Tensor input) => SbpOf"
  function: false
  attribute: true
  sbp: manual
  doc: How the pieces of a global tensor make up the whole, as a tuple of one.

- name: _whole
  signature: "Tensor (Tensor input) => Whole"
  grad: none
  sbp: manual
  doc: All the elements, as a local tensor on every rank of the world.

- name: split
  module: sbp
  signature: "Sbp (Int64 dim) => SplitSbp"
  doc: Each rank has some of the slices along `dim`, as evenly as can be, with the longer first.
