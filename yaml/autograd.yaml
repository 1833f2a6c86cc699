# docs/autograd.md explains these, and the names that python/oneflow builds on the private ones.
- name: requires_grad_
  signature: "Tensor (Tensor input, Bool requires_grad=True) => SetRequiresGrad"
  function: false
  method: true
  grad: manual
  doc: Sets whether this leaf's gradient is wanted. It returns the tensor itself.

- name: is_leaf
  signature: "Bool (Tensor input) => IsLeaf"
  function: false
  attribute: true
  grad: manual
  doc: Whether no recorded op has made the tensor.

- name: detach
  signature: "Tensor (Tensor input) => Detach"
  method: true
  grad: manual
  doc: The same memory, without its history. A write to it still counts as one to the tensor.

- name: detach_
  signature: "Tensor (Tensor input) => DetachInPlace"
  function: false
  method: true
  grad: manual
  doc: Makes the tensor a leaf that needs no gradient.

- name: retain_grad
  signature: "Void (Tensor input) => RetainGrad"
  function: false
  method: true
  grad: manual
  doc: Makes `backward` add to this tensor's `grad`, though it is no leaf.

- name: retains_grad
  signature: "Bool (Tensor input) => RetainsGrad"
  function: false
  attribute: true
  grad: manual
  doc: Whether it is no leaf, and `retain_grad` has been called.

- name: backward
  signature:
    - "Void (Tensor input, Tensor gradient=None, Bool retain_graph=None, Bool create_graph=False, TensorTuple inputs=None) => Backward"
    - "Void (Tensor input, Tensor gradient=None, Bool retain_graph=None, Bool create_graph=False, *, Tensor inputs) => BackwardToOne"
  function: false
  method: true
  grad: manual
  doc: |
    Adds this tensor's gradient to the `grad` of each leaf behind it, or of `inputs`. A tensor of
    several elements needs its own `gradient`. With `create_graph`, the pass is itself recorded.

    >>> x = flow.tensor([1.0, 3.0], requires_grad=True)
    >>> (x * x).sum().backward()
    >>> x.grad
    tensor([2., 6.])

- name: is_grad_enabled
  signature: "Bool () => IsGradEnabled"
  doc: Whether this thread records ops.

- name: is_inference_mode_enabled
  signature: "Bool () => IsInferenceModeEnabled"
  doc: Whether this thread is in `inference_mode`.

- name: _version
  signature: "Int64 (Tensor input) => Version"
  function: false
  attribute: true
  grad: manual
  doc: A number that grows with each write to the tensor's memory.

- name: _shares_storage
  signature: "Bool (Tensor input, Tensor other) => SharesStorage"
  grad: manual
  doc: Whether a write to one counts as one to the other.

- name: _requires_grad
  
  signature: "Bool (Tensor input) => RequiresGrad"
  grad: manual
  doc: Whether the tensor's gradient is wanted, or that of a tensor behind it.

- name: _get_grad
  signature: "OptionalTensor (Tensor input) => GradOf"
  grad: manual
  doc: The sum of the gradients that `backward` has found, or None.

- name: _set_grad
  signature: "Void (Tensor input, Tensor? grad) => SetGrad"
  grad: manual
  doc: Sets `Tensor.grad`.

- name: _implicit_gradient
  signature: "Tensor (Tensor output) => ImplicitGradient"
  grad: none
  sbp: composite
  doc: The gradient of a number with respect to itself.

- name: _backward
  signature: "Void (TensorTuple tensors, TensorTuple grad_tensors, Bool? retain_graph, Bool create_graph, TensorTuple? inputs) => BackwardFrom"
  grad: manual
  doc: See flow.autograd.backward.

- name: _grad
  signature: "OptionalTensors (TensorTuple outputs, TensorTuple inputs, TensorTuple grad_outputs, Bool? retain_graph, Bool create_graph, Bool allow_unused) => Gradients"
  grad: manual
  doc: See flow.autograd.grad.

- name: _swap_grad_mode
  signature: "Bool (Bool mode) => SwapGradMode"
  doc: Sets whether this thread records ops, and returns what was set before.

- name: _swap_inference_mode
  signature: "Bool (Bool mode) => SwapInferenceMode"
  doc: The same for inference mode.

# These functors handle Python objects, so they are in python/binding/.
- name: grad_fn
  signature: "Object (Tensor input) => GradFn"
  function: false
  attribute: true
  binding: true
  grad: manual
  doc: The node of the op that made the tensor, or None for a leaf.

- name: _set_data
  signature: "Void (Tensor input, Tensor data) => SetData"
  binding: true
  grad: manual
  doc: Sets `Tensor.data`.

- name: _add_hook
  signature: "Object (Tensor input, Object hook) => AddHook"
  binding: true
  grad: manual
  doc: See Tensor.register_hook. It returns a function that removes the hook.

- name: _record_function
  signature: "TensorTuple (String name, Object backward, TensorTuple inputs, TensorTuple outputs, TensorTuple saved, TensorTuple dirty, TensorTuple constant) => RecordFunction"
  binding: true
  grad: manual
  doc: See flow.autograd.Function. It returns the outputs with their history.
