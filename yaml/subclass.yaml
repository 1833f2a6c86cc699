- name: _as_subclass
  signature: "Object (Tensor input, Object cls) => AsSubclass"
  binding: true
  grad: manual
  doc: Returns a view of the whole tensor as an instance of `cls`. Implements `Tensor.as_subclass`.

- name: _make_subclass
  signature: "Object (Object cls, Tensor data, Bool require_grad=False) => MakeSubclass"
  binding: true
  grad: manual
  doc: |
    Returns an instance of `cls` that shares the memory of `data`, and is a leaf.

    It calls neither `__new__` nor `__init__`, so the `__new__` of a subclass can return it.
