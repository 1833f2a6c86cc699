- name: _example_gather
  signature: "Tensor (Tensor input, Tensor index) => ExampleGather"
  grad: none
  doc: The elements of the flattened input at `index`, by a kernel that asserts its bounds.
