# docs/guides/autograd.md explains these ops, and the Python API that is built on the private ones.
- name: requires_grad_
  metadata: true
  signature: "Tensor (Tensor input, Bool requires_grad=True) => SetRequiresGrad"
  function: false
  method: true
  grad: manual
  doc: |
    Sets whether autograd computes a gradient for this tensor.

    The flag can be changed only on a leaf, which is a tensor that no recorded op has produced.
    To get any other tensor without its history, use `detach`.
  parameters:
    input: &self The tensor on which the method is called.
    requires_grad: Whether to record ops on the tensor from now on. The default turns recording on.
  returns: The tensor itself.
  raises:
    RuntimeError: >-
      The call would change the flag of a tensor that is not a leaf, or would turn it on for an
      integer or bool tensor.
  example: |
    >>> x = flow.ones(2)
    >>> x.requires_grad_()
    tensor([1., 1.], requires_grad=True)
    >>> (3 * x).sum().backward()
    >>> x.grad
    tensor([3., 3.])

- name: is_leaf
  metadata: true
  signature: "Bool (Tensor input) => IsLeaf"
  function: false
  attribute: true
  grad: manual
  doc: |
    Tells whether the tensor is a leaf of the autograd graph, which means that no recorded op
    has produced it.

    Every tensor that does not require a gradient is a leaf. By default, `backward` fills in the
    `grad` of only those leaves that require one.
  parameters: &attribute
    input: The tensor whose attribute is read.
  returns: A bool.
  example: |
    >>> x = flow.ones(2, requires_grad=True)
    >>> x.is_leaf, (x * 2).is_leaf, (x.detach() * 2).is_leaf
    (True, False, True)

- name: detach
  signature: "Tensor (Tensor input) => Detach"
  method: true
  grad: manual
  doc: |
    Returns a tensor that shares the memory of `input` but has no autograd history.

    Gradients do not flow through the result. An in-place write to it also changes `input`, and
    makes `backward` fail if an earlier op has saved `input` for its gradient.
  parameters:
    input: The tensor to detach.
  returns: A leaf that does not require a gradient, with the shape, dtype and memory of `input`.
  example: |
    >>> x = flow.tensor([1.0, 2.0], requires_grad=True)
    >>> (x * x.detach()).sum().backward()  # The second factor counts as a constant.
    >>> x.grad
    tensor([1., 2.])

- name: detach_
  signature: "Tensor (Tensor input) => DetachInPlace"
  function: false
  method: true
  grad: manual
  doc: |
    Removes this tensor's autograd history in place, making it a leaf that does not require a
    gradient.

    Unlike in PyTorch, this also works on a view.
  parameters:
    input: *self
  returns: The tensor itself.
  example: |
    >>> y = flow.ones(2, requires_grad=True) * 2
    >>> y.detach_()
    tensor([2., 2.])
    >>> y.is_leaf, y.requires_grad
    (True, False)

- name: retain_grad
  metadata: true
  signature: "Void (Tensor input) => RetainGrad"
  function: false
  method: true
  grad: manual
  doc: |
    Makes `backward` accumulate into this tensor's `grad` even though it is not a leaf.

    It has no effect on a leaf. Unlike in PyTorch, it applies only to a `backward` call without
    `inputs`, and not to `flow.autograd.grad`.
  parameters:
    input: *self
  returns: None.
  raises:
    RuntimeError: The tensor does not require a gradient.
  example: |
    >>> y = flow.ones(2, requires_grad=True) * 2
    >>> y.retain_grad()
    >>> (y * y).sum().backward()
    >>> y.grad
    tensor([4., 4.])

- name: retains_grad
  metadata: true
  signature: "Bool (Tensor input) => RetainsGrad"
  function: false
  attribute: true
  grad: manual
  doc: Tells whether this tensor is a non-leaf on which `retain_grad` has been called.
  parameters: *attribute
  returns: A bool, which is always False for a leaf.
  example: |
    >>> y = flow.ones(2, requires_grad=True) * 2
    >>> y.retains_grad
    False
    >>> y.retain_grad()
    >>> y.retains_grad
    True

- name: backward
  signature:
    - "Void (Tensor input, Tensor gradient=None, Bool retain_graph=None, Bool create_graph=False, TensorTuple inputs=None) => Backward"
    - "Void (Tensor input, Tensor gradient=None, Bool retain_graph=None, Bool create_graph=False, *, Tensor inputs) => BackwardToOne"
  function: false
  method: true
  grad: manual
  doc: |
    Computes the gradient of this tensor with respect to the leaves it depends on, and adds it
    to each leaf's `grad`.

    Gradients accumulate over calls, so set `grad` to None between training steps. Unlike in
    PyTorch, each `grad` changes only after the whole backward pass has succeeded, so a call
    that fails changes none.
  parameters:
    input: *self
    gradient: >-
      The gradient of the final result with respect to this tensor, with this tensor's shape. The
      default, None, stands for 1 and needs a real tensor with one element.
    retain_graph: >-
      Whether to keep the tensors that the graph has saved, so that `backward` can run through it
      again. The default, None, takes the value of `create_graph`.
    create_graph: >-
      Whether to record the backward pass itself, so that the gradients can be differentiated in
      turn.
    inputs: >-
      The tensor or tensors, leaves or not, whose `grad` is updated. The default, None, means every
      leaf that this tensor depends on and that requires a gradient.
  returns: None.
  raises:
    RuntimeError: >-
      This tensor or one of `inputs` does not require a gradient; `inputs` is empty; `gradient` is
      needed but missing, has the wrong shape, or is complex for a real tensor or the reverse; or a
      tensor that the graph saved has been modified in place, or freed by an earlier `backward`.
    NotImplementedError: The pass reaches a tensor that a collective in `flow.comm` has overwritten.
  example: |
    >>> x = flow.tensor([1.0, 3.0], requires_grad=True)
    >>> (x * x).sum().backward()
    >>> x.grad
    tensor([2., 6.])
    >>> (2 * x).backward(flow.tensor([10.0, 0.0]))  # Adds [20, 0].
    >>> x.grad
    tensor([22.,  6.])

- name: is_grad_enabled
  signature: "Bool () => IsGradEnabled"
  doc: |
    Returns whether autograd is recording ops in the calling thread.

    Recording is on by default. `flow.no_grad` and `flow.set_grad_enabled(False)` turn it off.
    Inside `flow.inference_mode` it is always off, even under `flow.enable_grad`.
  returns: A bool.
  example: |
    >>> flow.is_grad_enabled()
    True
    >>> with flow.no_grad():
    ...     flow.is_grad_enabled()
    False

- name: is_inference_mode_enabled
  signature: "Bool () => IsInferenceModeEnabled"
  doc: Returns whether the calling thread is inside `flow.inference_mode`.
  returns: A bool.
  example: |
    >>> flow.is_inference_mode_enabled()
    False
    >>> with flow.inference_mode():
    ...     flow.is_inference_mode_enabled()
    True

- name: _version
  metadata: true
  signature: "Int64 (Tensor input) => Version"
  function: false
  attribute: true
  grad: manual
  doc: Returns the version counter of the tensor's storage, which grows with each in-place write.

- name: _shares_storage
  metadata: true
  signature: "Bool (Tensor input, Tensor other) => SharesStorage"
  grad: manual
  doc: Returns whether two tensors have the same storage, and therefore the same version counter.

- name: _check_writable
  signature: "Void (Tensor input) => CheckIsWritable"
  grad: manual
  doc: Fails if the tensor is read-only, or has elements that share memory.

- name: _requires_grad
  metadata: true
  signature: "Bool (Tensor input) => RequiresGrad"
  grad: manual
  doc: Returns whether the tensor requires a gradient. Implements `Tensor.requires_grad`.

- name: _get_grad
  metadata: true
  signature: "OptionalTensor (Tensor input) => GradOf"
  grad: manual
  doc: Returns `Tensor.grad`, the gradient that `backward` has accumulated, or None.

- name: _set_grad
  metadata: true
  signature: "Void (Tensor input, Tensor? grad) => SetGrad"
  grad: manual
  doc: Sets `Tensor.grad`, or clears it if `grad` is None.

- name: _implicit_gradient
  signature: "Tensor (Tensor output) => ImplicitGradient"
  grad: none
  sbp: composite
  doc: Returns the tensor of ones that starts a backward pass from a real, one-element output.

- name: _backward
  signature: "Void (TensorTuple tensors, TensorTuple grad_tensors, Bool? retain_graph, Bool create_graph, TensorTuple? inputs) => BackwardFrom"
  grad: manual
  doc: Runs a backward pass that accumulates into `grad`. Implements `flow.autograd.backward`.

- name: _grad
  signature: "OptionalTensors (TensorTuple outputs, TensorTuple inputs, TensorTuple grad_outputs, Bool? retain_graph, Bool create_graph, Bool allow_unused) => Gradients"
  grad: manual
  doc: Runs a backward pass that returns the gradients. Implements `flow.autograd.grad`.

- name: _swap_grad_mode
  signature: "Bool (Bool mode) => SwapGradMode"
  doc: Sets whether the calling thread records ops, and returns the previous setting.

- name: _swap_nan_detection
  signature: "Int64 (Int64 level) => SwapNanDetection"
  doc: |
    Sets what this thread detects, and returns the previous setting: 0 for nothing, 1 for NaNs, and 2
    for infinities too.

- name: _set_module_path
  signature: "Void (String path) => SetModulePath"
  doc: Makes this thread's new graph nodes remember the path of a module, or none if it is empty.

- name: _swap_inference_mode
  signature: "Bool (Bool mode) => SwapInferenceMode"
  doc: Sets whether the calling thread is in inference mode, and returns the previous setting.

# These functors handle Python objects, so they are in python/binding/.
- name: grad_fn
  metadata: true
  signature: "Object (Tensor input) => GradFn"
  function: false
  attribute: true
  binding: true
  grad: manual
  doc: |
    Returns the autograd node of the op that produced this tensor.

    A node has a `name()`, and its `next_functions` lead to the nodes of the op's inputs. Unlike
    in PyTorch, names have no numeric suffix, and nodes must be compared with `==` instead of
    `is`.
  parameters: *attribute
  returns: A node, or None if the tensor is a leaf.
  raises:
    RuntimeError: >-
      The tensor came from `to_global`, `to_local` or a custom `Function`, and shares memory with a
      tensor that has since been modified in place.
  example: |
    >>> x = flow.ones(2, requires_grad=True)
    >>> x.grad_fn is None
    True
    >>> (x * 2).grad_fn.name()
    'MulBackward'

- name: _set_data
  metadata: true
  signature: "Void (Tensor input, Tensor data) => SetData"
  binding: true
  grad: manual
  doc: Makes the tensor use the memory of `data`. Implements assignment to `Tensor.data`.

- name: _add_hook
  metadata: true
  signature: "Object (Tensor input, Object hook, Bool only_reads=False) => AddHook"
  binding: true
  grad: manual
  doc: |
    Registers a gradient hook, and returns a function that removes it. Implements
    `Tensor.register_hook`. A hook that `only_reads` runs after the others, and gets no copy.

- name: _running_backward
  signature: "Int64 () => NumberOfBackward"
  doc: Identifies the `backward` that this thread is in. It is 0 outside one, and in `autograd.grad`.

- name: _after_backward
  signature: "Void (Object callback) => CallAfterBackward"
  binding: true
  doc: |
    Calls `callback(has_succeeded)` at the end of the running `backward`, before that changes any
    `grad`. A `grad` that the callback assigns to keeps that value.

- name: _record_function
  signature: "TensorTuple (String name, Object backward, TensorTuple inputs, TensorTuple outputs, TensorTuple saved, TensorTuple dirty, TensorTuple constant) => RecordFunction"
  binding: true
  grad: manual
  doc: |
    Records a call of a `flow.autograd.Function` in the graph, and returns its outputs with
    their history attached.
