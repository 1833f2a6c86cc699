- name: _pad_along
  signature: "Tensor (Tensor input, Int32 dim, Int64 before, Int64 after, String mode, Bool transposed) => PadAlong"
  grad:
    input: PadAlong(grad, dim, before, after, mode, transposed == False)
  sbp: along(dim)
  doc: |
    Extends `dim` with its own elements, in the mode 'reflect', 'replicate' or 'circular'.

    If it is `transposed`, it takes the padding off again, and adds it to where it came from.
