- name: _example_gather
  signature: "Tensor (Tensor input, Tensor index) => ExampleGather"
  grad: none
  doc: |
    Returns the elements of the flattened `input` at `index`, as float32. It demonstrates a
    kernel that checks its bounds with an assertion.
