# These functors handle Python objects, so they are in python/binding/.

- name: tensor
  signature: "Tensor (Object data, *, DataType dtype=None, Device device=None, Placement placement=None, Sbp sbp=None, Bool requires_grad=False, Bool pin_memory=False) => CopyData"
  binding: true
  doc: |
    A new tensor with a copy of `data`: a number, nested sequences, a NumPy array of any layout, or
    a tensor. Python's floats give float32 and its ints int64; an array keeps its dtype. A Python
    number must fit an integer dtype; as a float it may round to infinity.

    >>> flow.tensor([[1, 2.5]])
    tensor([[1.0000, 2.5000]])

- name: as_tensor
  signature: "Tensor (Object data, DataType dtype=None, Device device=None) => ShareData"
  binding: true
  doc: |
    Like `tensor`, but shares the memory of `data` where it can. That includes any object with
    `__dlpack__` or `__cuda_array_interface__`.

- name: from_numpy
  signature: "Tensor (Object ndarray) => FromNumpy"
  binding: true
  doc: |
    A tensor that shares the array's memory, whatever its strides. A read-only array gives a
    read-only tensor. Where the memory cannot be shared, the error says why.

    >>> flow.from_numpy(np.arange(3)[::-1])
    tensor([2, 1, 0])

- name: from_dlpack
  signature: "Tensor (Object x, *, Device device=None, Bool copy=None) => FromDlpack"
  binding: true
  doc: A tensor that shares the memory of any object with `__dlpack__`, or of a DLPack capsule.

- name: tolist
  signature: "Object (Tensor input) => ToList"
  function: false
  method: true
  binding: true
  grad: manual
  doc: The elements as nested lists of Python numbers; a 0-d tensor gives a number.

- name: __dlpack__
  signature: "Object (Tensor input, *, Int64 stream=None, Shape max_version=None, Shape dl_device=None, Bool copy=None) => ToDlpack"
  function: false
  method: true
  binding: true
  grad: manual
  doc: |
    Exports the tensor by DLPack. Some consumers crash on negative strides, so such a tensor is
    copied unless `copy` is False.

- name: __dlpack_device__
  signature: "Int64List (Tensor input) => DlpackDevice"
  function: false
  method: true
  binding: true
  doc: The device, as DLPack numbers it.

- name: _cuda_array_interface
  signature: "Object (Tensor input) => ToCudaArrayInterface"
  binding: true
  grad: manual
  doc: See Tensor.__cuda_array_interface__.

- name: nonzero
  signature: "Object (Tensor input, *, Bool as_tuple=False) => NonzeroInEitherForm"
  method: true
  binding: true
  grad: manual
  doc: |
    The coordinates of the nonzero elements, in row-major order: as the rows of a matrix, or as a
    tuple with a vector for each dimension.

    >>> flow.tensor([[0, 7], [8, 0]]).nonzero(as_tuple=True)
    (tensor([0, 1]), tensor([1, 0]))

- name: new_tensor
  signature: "Tensor (Tensor input, Object data, *, DataType dtype=None, Device device=None, Placement placement=None, Sbp sbp=None, Bool requires_grad=False, Bool pin_memory=False) => NewTensor"
  function: false
  method: true
  binding: true
  grad: manual
  doc: |
    `flow.tensor`, by default with this tensor's dtype and device.
