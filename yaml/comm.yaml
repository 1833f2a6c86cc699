- name: all_reduce
  module: comm
  signature: "Void (Tensor tensor, String op='sum', Group group=None) => AllReduce"
  collective: group
  grad: manual
  sbp: local
  doc: |
    Replaces each rank's tensor by the reduction of them all. `op` is 'sum', 'prod', 'max', 'min' or
    'avg'. [Distributed use](distributed.md) has what all of these ops share.

    >>> x = flow.ones(2)
    >>> flow.comm.all_reduce(x, op="avg")
    >>> x
    tensor([1., 1.])

- name: reduce
  module: comm
  signature: "Void (Tensor tensor, Int64 dst, String op='sum', Group group=None) => ReduceToRank"
  collective: group
  grad: manual
  sbp: local
  doc: Like `all_reduce`, but only the tensor of rank `dst` changes.

- name: broadcast
  module: comm
  signature: "Void (Tensor tensor, Int64 src, Group group=None) => Broadcast"
  collective: group
  grad: manual
  sbp: local
  doc: Writes the tensor of rank `src` to every other rank's.

- name: all_gather
  module: comm
  signature: "Void (TensorTuple tensor_list, Tensor tensor, Group group=None) => AllGather"
  collective: group
  grad: manual
  sbp: local
  doc: Writes each rank's `tensor` to its place in every rank's `tensor_list`.

- name: all_gather_into_tensor
  module: comm
  signature: "Void (Tensor output_tensor, Tensor input_tensor, Group group=None) => AllGatherIntoTensor"
  collective: group
  grad: manual
  sbp: local
  doc: Like `all_gather`, with the pieces concatenated or stacked along dimension 0.

- name: reduce_scatter
  module: comm
  signature: "Void (Tensor output, TensorTuple input_list, String op='sum', Group group=None) => ReduceScatter"
  collective: group
  grad: manual
  sbp: local
  doc: Writes the reduction of every rank's `input_list[i]` to `output` on the group's rank `i`.

- name: reduce_scatter_tensor
  module: comm
  signature: "Void (Tensor output_tensor, Tensor input_tensor, String op='sum', Group group=None) => ReduceScatterTensor"
  collective: group
  grad: manual
  sbp: local
  doc: Like `reduce_scatter`, with the pieces concatenated or stacked along dimension 0.

- name: all_to_all
  module: comm
  signature: "Void (TensorTuple output_tensor_list, TensorTuple input_tensor_list, Group group=None) => AllToAll"
  collective: group
  grad: manual
  sbp: local
  doc: |
    Writes input `j` of the group's rank `i` to output `i` of its rank `j`. Each such pair may have a
    shape of its own.

- name: gather
  module: comm
  signature: "Void (Tensor tensor, TensorTuple gather_list=None, Int64 dst=0, Group group=None) => GatherToRank"
  collective: group
  grad: manual
  sbp: local
  doc: Like `all_gather`, but only to rank `dst`. The other ranks' lists are ignored.

- name: scatter
  module: comm
  signature: "Void (Tensor tensor, TensorTuple scatter_list=None, Int64 src=0, Group group=None) => ScatterFromRank"
  collective: group
  grad: manual
  sbp: local
  doc: Writes a piece of rank `src`'s list to each rank's `tensor`. The other ranks' lists are ignored.

- name: send
  module: comm
  signature: "Void (Tensor input, Int64 dst, Bool send_meta=True, *, Group group=None) => Send"
  collective: dst
  grad: manual
  sbp: local
  doc: |
    Waits for rank `dst` to call `recv`, and sends it the tensor. The shape, dtype and kind of device go
    with it, whatever `send_meta` says.

- name: recv
  module: comm
  signature: "Tensor (Int64 src, Shape shape=None, DataType dtype=None, Device device=None, *, Tensor out=None, Group group=None) => Recv"
  collective: src
  grad: manual
  sbp: local
  doc: |
    The next tensor that rank `src` sends, in `out` or else in a new one. It must be as the other
    arguments say. With no `device`, a CUDA tensor arrives on the local rank's GPU, unless this
    process has used only others.

- name: barrier
  module: comm
  signature: "Void (Group group=None) => Barrier"
  collective: group
  doc: Waits until every rank of the group has called it. It does not wait for GPUs.

- name: new_group
  module: comm
  signature: "Group (Shape ranks) => NewGroup"
  collective: world
  doc: |
    A group of these ranks, in ascending order. Every rank of the world must make the call, and only the
    members may use the result. `src` and `dst` are always ranks of the world.

- name: touch
  module: comm
  signature: "Void (TensorTuple tensors) => Touch"
  grad: manual
  sbp: local
  doc: |
    Makes the stream on which NCCL runs wait for the work that is queued for these tensors. It moves no
    data and involves no other rank. Each collective does so for its own tensors.

- name: set_timeout
  module: comm
  signature: "Void (Double seconds) => SetTimeout"
  doc: Sets how long this rank waits for another before it raises `TimeoutError`. The default is 600.
