- name: to
  signature:
    - "Tensor (Tensor input, DataType dtype, /, Bool non_blocking=False, Bool copy=False) => ToDType"
    - "Tensor (Tensor input, Device device=None, DataType dtype=None, Bool non_blocking=False, Bool copy=False) => To"
    - "Tensor (Tensor input, Tensor other, Bool non_blocking=False, Bool copy=False) => ToLike"
  function: false
  method: true
  grad:
    - composite
    - input: grad
    - composite
  sbp:
    - composite
    - elementwise
    - composite
  doc: |
    The tensor with another dtype or on another device; itself if nothing changes, unless `copy`.
    With `non_blocking`, a copy from pinned memory to a GPU is only queued: synchronize before you
    write to the pinned tensor. Any other copy to or from the host waits.

    Floats round to nearest, and integers wrap. A float becomes an integer by truncating and then
    saturating at the limits of int32 (of int64 for int64), and a NaN becomes 0. A complex number
    loses its imaginary part.

    >>> flow.tensor([1.7, -1.7]).to(flow.int64)
    tensor([ 1, -1])

- name: cpu
  signature: "Tensor (Tensor input) => ToCpu"
  function: false
  method: true
  grad: composite
  doc: The tensor in host memory.

- name: cuda
  signature: "Tensor (Tensor input, Device device=None, Bool non_blocking=False) => ToCuda"
  function: false
  method: true
  grad: composite
  doc: The tensor on a GPU, by default the one that it is on or else the current one.

- name: pin_memory
  signature: "Tensor (Tensor input) => PinMemory"
  function: false
  method: true
  grad:
    input: grad
  sbp: local
  doc: |
    A copy of a CPU tensor in pinned memory, which a GPU can read and write while the host goes on;
    the tensor itself if it is pinned already. It needs a GPU.

- name: is_pinned
  signature: "Bool (Tensor input) => IsPinned"
  function: false
  method: true
  sbp: composite
  doc: Whether the tensor's memory is from `pin_memory`. A tensor with no elements is never pinned.

- name: clone
  signature: "Tensor (Tensor input) => Clone"
  method: true
  grad:
    input: grad
  sbp: linear
  doc: A writable copy, with the same order of dimensions in memory.

- name: contiguous
  signature: "Tensor (Tensor input) => Contiguous"
  function: false
  method: true
  grad:
    input: grad
  sbp: contiguous
  doc: The tensor itself if it is row-major, and otherwise a row-major copy.

- name: bool
  signature: "Tensor (Tensor input) => ToBool"
  function: false
  method: true
  grad: composite
  doc: The same as `to(flow.bool)`.

- name: byte
  signature: "Tensor (Tensor input) => ToUInt8"
  function: false
  method: true
  grad: composite
  doc: The same as `to(flow.uint8)`.

- name: char
  signature: "Tensor (Tensor input) => ToInt8"
  function: false
  method: true
  grad: composite
  doc: The same as `to(flow.int8)`.

- name: short
  signature: "Tensor (Tensor input) => ToInt16"
  function: false
  method: true
  grad: composite
  doc: The same as `to(flow.int16)`.

- name: int
  signature: "Tensor (Tensor input) => ToInt32"
  function: false
  method: true
  grad: composite
  doc: The same as `to(flow.int32)`.

- name: long
  signature: "Tensor (Tensor input) => ToInt64"
  function: false
  method: true
  grad: composite
  doc: The same as `to(flow.int64)`.

- name: half
  signature: "Tensor (Tensor input) => ToFloat16"
  function: false
  method: true
  grad: composite
  doc: The same as `to(flow.float16)`.

- name: bfloat16
  signature: "Tensor (Tensor input) => ToBFloat16"
  function: false
  method: true
  grad: composite
  doc: The same as `to(flow.bfloat16)`.

- name: float
  signature: "Tensor (Tensor input) => ToFloat32"
  function: false
  method: true
  grad: composite
  doc: The same as `to(flow.float32)`.

- name: double
  signature: "Tensor (Tensor input) => ToFloat64"
  function: false
  method: true
  grad: composite
  doc: The same as `to(flow.float64)`.

- name: cfloat
  signature: "Tensor (Tensor input) => ToComplex64"
  function: false
  method: true
  grad: composite
  doc: The same as `to(flow.complex64)`.

- name: cdouble
  signature: "Tensor (Tensor input) => ToComplex128"
  function: false
  method: true
  grad: composite
  doc: The same as `to(flow.complex128)`.

- name: type_as
  signature: "Tensor (Tensor input, Tensor other) => TypeAs"
  function: false
  method: true
  grad: composite
  doc: The same as `to(other)`.
