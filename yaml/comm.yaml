# docs/guides/distributed.md explains what these ops have in common.
- name: all_reduce
  module: comm
  signature:
    - "Void (Tensor tensor, String op='sum', Group group=None) => AllReduce"
    - "OptionalWork (Tensor tensor, String op='sum', Group group=None, *, Bool async_op) => AllReduceAsync"
  collective: group
  grad: manual
  sbp: local
  doc: |
    Reduces a tensor elementwise across all ranks, and writes the result to that tensor on every
    rank.

    All ranks get bitwise identical results. A NaN propagates through `'max'` and `'min'`,
    float16 and bfloat16 are added in float32 or wider, and integers wrap around. For bools,
    `'sum'` means "any" and `'prod'` means "all".

    Every rank of the group must make the call, which waits until all of them have. For CUDA
    tensors it then returns as soon as the work is queued on the current stream. Autograd does
    not record the call, and `backward` fails through a non-leaf tensor that it has overwritten.
  parameters:
    tensor: >-
      This rank's input, which is overwritten. It must have the same shape and dtype on all ranks.
    op: &op >-
      The reduction, as a string: `'sum'` (the default), `'prod'`, `'max'`, `'min'` or `'avg'`.
    group: &group >-
      The ranks that take part, from `flow.comm.new_group`. The default, None, means all ranks.
    async_op: &async_op >-
      If True, the call returns at once and runs in the background. It is False if left out.
  returns: &work A `flow.comm.Work` if `async_op` is True, and otherwise None.
  raises:
    ValueError: >-
      `op` is unknown, or the calling rank is not in `group`.
    NotImplementedError: &bad_op_dtype >-
      `op` is `'avg'` for an integer or bool dtype, or `'max'` or `'min'` for a complex dtype.
    RuntimeError: >-
      `tensor` is a global tensor, is read-only or has elements that share memory.
    <<: &peer_errors
      flow.comm.MismatchError: >-
        The ranks disagree on the collective, on its arguments, or on the shape, dtype or device
        type of the tensors; another rank's arguments are invalid; or the ranks are deadlocked. No
        tensor has changed, and the group can still be used.
      flow.comm.PeerError: >-
        Another rank has exited or abandoned the call. If it has exited, or if data was moving, the
        group can no longer be used, and any output may be partly written.
      flow.comm.TimeoutError: >-
        Another rank has not responded within the time set by `flow.comm.set_timeout`. If it had not
        made the call, no tensor has changed and the group can still be used. Otherwise the group
        cannot, and any output may be partly written.
  example: |
    >>> rank, size = flow.env.get_rank(), flow.env.get_world_size()
    >>> x = flow.tensor([1, rank])
    >>> flow.comm.all_reduce(x)
    >>> x.tolist() == [size, sum(range(size))]
    True

- name: reduce
  module: comm
  signature:
    - "Void (Tensor tensor, Int64 dst, String op='sum', Group group=None) => ReduceToRank"
    - "OptionalWork (Tensor tensor, Int64 dst, String op='sum', Group group=None, *, Bool async_op) => ReduceToRankAsync"
  collective: group
  grad: manual
  sbp: local
  doc: |
    Reduces a tensor elementwise across all ranks, and writes the result to that tensor on rank
    `dst` only.

    Every rank of the group must make the call, which waits until all of them have. For CUDA
    tensors it then returns as soon as the work is queued on the current stream. Autograd does
    not record the call, and `backward` fails through a non-leaf tensor that it has overwritten.
  parameters:
    tensor: >-
      This rank's input, which is overwritten on rank `dst` and unchanged on the others. It must
      have the same shape and dtype on all ranks.
    dst: The rank that receives the result, as numbered in the whole job even if `group` is given.
    op: *op
    group: *group
    async_op: *async_op
  returns: *work
  raises:
    ValueError: >-
      `op` is unknown, or `dst` or the calling rank is not in `group`.
    NotImplementedError: *bad_op_dtype
    RuntimeError: >-
      `tensor` is a global tensor, or on rank `dst` it is read-only or has elements that share
      memory.
    <<: *peer_errors
  example: |
    >>> rank, size = flow.env.get_rank(), flow.env.get_world_size()
    >>> x = flow.tensor(rank)
    >>> flow.comm.reduce(x, dst=0, op="max")
    >>> x.item() == (size - 1 if rank == 0 else rank)
    True

- name: broadcast
  module: comm
  signature:
    - "Void (Tensor tensor, Int64 src, Group group=None) => Broadcast"
    - "OptionalWork (Tensor tensor, Int64 src, Group group=None, *, Bool async_op) => BroadcastAsync"
  collective: group
  grad: manual
  sbp: local
  doc: |
    Copies a tensor from rank `src` to all other ranks.

    Every rank of the group must make the call, which waits until all of them have. For CUDA
    tensors it then returns as soon as the work is queued on the current stream. Autograd does
    not record the call, and `backward` fails through a non-leaf tensor that it has overwritten.
  parameters:
    tensor: >-
      The data to send on rank `src`, and the tensor to overwrite on the others. It must have the
      same shape and dtype on all ranks.
    src: The rank that sends, as numbered in the whole job even if `group` is given.
    group: *group
    async_op: *async_op
  returns: *work
  raises:
    ValueError: >-
      `src` or the calling rank is not in `group`.
    RuntimeError: >-
      `tensor` is a global tensor, or on a receiving rank it is read-only or has elements that share
      memory.
    <<: *peer_errors
  example: |
    >>> x = flow.tensor([1.0, 2.0]) if flow.env.get_rank() == 0 else flow.empty(2)
    >>> flow.comm.broadcast(x, src=0)
    >>> x
    tensor([1., 2.])

- name: all_gather
  module: comm
  signature:
    - "Void (TensorTuple tensor_list, Tensor tensor, Group group=None) => AllGather"
    - "OptionalWork (TensorTuple tensor_list, Tensor tensor, Group group=None, *, Bool async_op) => AllGatherAsync"
  collective: group
  grad: manual
  sbp: local
  doc: |
    Gathers one tensor from each rank into a list on every rank.

    Every rank of the group must make the call, which waits until all of them have. For CUDA
    tensors it then returns as soon as the work is queued on the current stream. Autograd does
    not record the call, and `backward` fails through a non-leaf tensor that it has overwritten.
  parameters:
    tensor_list: >-
      The outputs, one for each rank of the group in ascending order of rank. Each must have the
      shape, dtype and device of `tensor`.
    tensor: &contribution This rank's input. It must have the same shape and dtype on all ranks.
    group: *group
    async_op: *async_op
  returns: *work
  raises:
    ValueError: >-
      `tensor_list` does not have one tensor per rank, or the calling rank is not in `group`.
    RuntimeError: >-
      A tensor is global, or an output does not match `tensor`, is read-only, or overlaps itself or
      another output.
    <<: *peer_errors
  example: |
    >>> rank, size = flow.env.get_rank(), flow.env.get_world_size()
    >>> outputs = [flow.empty(1) for _ in range(size)]
    >>> flow.comm.all_gather(outputs, flow.tensor([10.0 * rank]))
    >>> [output.item() for output in outputs] == [10.0 * r for r in range(size)]
    True

- name: all_gather_into_tensor
  module: comm
  signature:
    - "Void (Tensor output_tensor, Tensor input_tensor, Group group=None) => AllGatherIntoTensor"
    - "OptionalWork (Tensor output_tensor, Tensor input_tensor, Group group=None, *, Bool async_op) => AllGatherIntoTensorAsync"
  collective: group
  grad: manual
  sbp: local
  doc: |
    Gathers one tensor from each rank into a single tensor on every rank.

    The inputs are concatenated or stacked along dimension 0, in ascending order of rank. The
    shape of `output_tensor` decides which.

    Every rank of the group must make the call, which waits until all of them have. For CUDA
    tensors it then returns as soon as the work is queued on the current stream. Autograd does
    not record the call, and `backward` fails through a non-leaf tensor that it has overwritten.
  parameters:
    output_tensor: >-
      The tensor to overwrite, with the dtype and device of `input_tensor`. For `n` ranks and an
      input of shape `(a, ...)`, its shape is `(n * a, ...)` or `(n, a, ...)`.
    input_tensor: *contribution
    group: *group
    async_op: *async_op
  returns: *work
  raises:
    ValueError: &outsider The calling rank is not in `group`.
    RuntimeError: >-
      A tensor is global, or `output_tensor` has the wrong shape, dtype or device, is read-only or
      has elements that share memory.
    <<: *peer_errors
  example: |
    >>> rank, size = flow.env.get_rank(), flow.env.get_world_size()
    >>> output = flow.empty(size, 2, dtype=flow.int64)
    >>> flow.comm.all_gather_into_tensor(output, flow.tensor([rank, 7]))
    >>> output.tolist() == [[r, 7] for r in range(size)]
    True

- name: reduce_scatter
  module: comm
  signature:
    - "Void (Tensor output, TensorTuple input_list, String op='sum', Group group=None) => ReduceScatter"
    - "OptionalWork (Tensor output, TensorTuple input_list, String op='sum', Group group=None, *, Bool async_op) => ReduceScatterAsync"
  collective: group
  grad: manual
  sbp: local
  doc: |
    Reduces lists of tensors elementwise across all ranks, and gives each rank one tensor of the
    result.

    The `i`-th rank of the group receives the reduction of every rank's `input_list[i]`.

    Every rank of the group must make the call, which waits until all of them have. For CUDA
    tensors it then returns as soon as the work is queued on the current stream. Autograd does
    not record the call, and `backward` fails through a non-leaf tensor that it has overwritten.
  parameters:
    output: &own_output >-
      The tensor to overwrite with this rank's part. It must have the same shape and dtype on all
      ranks.
    input_list: >-
      The inputs, one for each rank of the group in ascending order of rank. Each must have the
      shape, dtype and device of `output`.
    op: *op
    group: *group
    async_op: *async_op
  returns: *work
  raises:
    ValueError: >-
      `op` is unknown, `input_list` does not have one tensor per rank, or the calling rank is not in
      `group`.
    NotImplementedError: *bad_op_dtype
    RuntimeError: >-
      A tensor is global, an input does not match `output`, or `output` is read-only or has elements
      that share memory.
    <<: *peer_errors
  example: |
    >>> rank, size = flow.env.get_rank(), flow.env.get_world_size()
    >>> output = flow.empty(1)
    >>> flow.comm.reduce_scatter(output, [flow.tensor([r + 1.0]) for r in range(size)])
    >>> output.item() == size * (rank + 1)
    True

- name: reduce_scatter_tensor
  module: comm
  signature:
    - "Void (Tensor output_tensor, Tensor input_tensor, String op='sum', Group group=None) => ReduceScatterTensor"
    - "OptionalWork (Tensor output_tensor, Tensor input_tensor, String op='sum', Group group=None, *, Bool async_op) => ReduceScatterTensorAsync"
  collective: group
  grad: manual
  sbp: local
  doc: |
    Reduces a tensor elementwise across all ranks, and gives each rank one part of the result.

    The result is divided equally along dimension 0, and the `i`-th rank of the group receives
    part `i`.

    Every rank of the group must make the call, which waits until all of them have. For CUDA
    tensors it then returns as soon as the work is queued on the current stream. Autograd does
    not record the call, and `backward` fails through a non-leaf tensor that it has overwritten.
  parameters:
    output_tensor: *own_output
    input_tensor: >-
      This rank's input, with the dtype and device of `output_tensor`. For `n` ranks and an output
      of shape `(a, ...)`, its shape is `(n * a, ...)` or `(n, a, ...)`.
    op: *op
    group: *group
    async_op: *async_op
  returns: *work
  raises:
    ValueError: >-
      `op` is unknown, or the calling rank is not in `group`.
    NotImplementedError: *bad_op_dtype
    RuntimeError: >-
      A tensor is global, `input_tensor` has the wrong shape, dtype or device, or `output_tensor` is
      read-only or has elements that share memory.
    <<: *peer_errors
  example: |
    >>> rank, size = flow.env.get_rank(), flow.env.get_world_size()
    >>> output = flow.empty(2)
    >>> flow.comm.reduce_scatter_tensor(output, flow.arange(2.0 * size), op="avg")
    >>> output.tolist() == [2 * rank, 2 * rank + 1]
    True

- name: all_to_all
  module: comm
  signature:
    - "Void (TensorTuple output_tensor_list, TensorTuple input_tensor_list, Group group=None) => AllToAll"
    - "OptionalWork (TensorTuple output_tensor_list, TensorTuple input_tensor_list, Group group=None, *, Bool async_op) => AllToAllAsync"
  collective: group
  grad: manual
  sbp: local
  doc: |
    Sends a separate tensor from every rank to every rank.

    Input `j` of the group's `i`-th rank is written to output `i` of its `j`-th rank. Those two
    tensors must have the same shape, but each such pair may have a shape of its own. All
    tensors on a rank must have the same dtype and device.

    Every rank of the group must make the call, which waits until all of them have. For CUDA
    tensors it then returns as soon as the work is queued on the current stream. Autograd does
    not record the call, and `backward` fails through a non-leaf tensor that it has overwritten.
  parameters:
    output_tensor_list: The tensors to overwrite, one for each sender in ascending order of rank.
    input_tensor_list: The tensors to send, one for each receiver in ascending order of rank.
    group: *group
    async_op: *async_op
  returns: *work
  raises:
    ValueError: A list does not have one tensor per rank, or the calling rank is not in `group`.
    RuntimeError: >-
      A tensor is global, this rank's tensors differ in dtype or device, or an output is read-only
      or overlaps itself or another output.
    <<: *peer_errors
  example: |
    >>> rank, size = flow.env.get_rank(), flow.env.get_world_size()
    >>> inputs = [flow.tensor([rank, dst]) for dst in range(size)]
    >>> outputs = [flow.empty(2, dtype=flow.int64) for _ in range(size)]
    >>> flow.comm.all_to_all(outputs, inputs)
    >>> [output.tolist() for output in outputs] == [[src, rank] for src in range(size)]
    True

- name: all_to_all_single
  module: comm
  signature: "OptionalWork (Tensor output, Tensor input, Shape output_split_sizes=None, Shape input_split_sizes=None, Group group=None, Bool async_op=False) => AllToAllSingle"
  collective: group
  grad: manual
  sbp: local
  doc: |
    Splits a tensor along dimension 0, and sends one part to every rank.

    Part `j` of the `input` of the group's `i`-th rank is written to part `i` of the `output` of its
    `j`-th rank. Those two parts must have the same shape.

    Every rank of the group must make the call, which waits until all of them have. For CUDA
    tensors it then returns as soon as the work is queued on the current stream. Autograd does
    not record the call, and `backward` fails through a non-leaf tensor that it has overwritten.
  parameters:
    output: The tensor to overwrite, with the dtype and device of `input`.
    input: The tensor to send.
    output_split_sizes: >-
      The number of rows to receive from each rank. The default, None, divides `output` equally.
    input_split_sizes: >-
      The number of rows to send to each rank. The default, None, divides `input` equally.
    group: *group
    async_op: *async_op
  returns: *work
  raises:
    ValueError: A list does not have one size per rank, or the calling rank is not in `group`.
    RuntimeError: >-
      A tensor is global or cannot be split as asked, the two differ in dtype or device, or `output`
      is read-only or has elements that share memory.
    <<: *peer_errors
  example: |
    >>> rank, size = flow.env.get_rank(), flow.env.get_world_size()
    >>> output = flow.empty(size, dtype=flow.int64)
    >>> flow.comm.all_to_all_single(output, 10 * rank + flow.arange(size))
    >>> output.tolist() == [10 * src + rank for src in range(size)]
    True

- name: gather
  module: comm
  signature:
    - "Void (Tensor tensor, TensorTuple gather_list=None, Int64 dst=0, Group group=None) => GatherToRank"
    - "OptionalWork (Tensor tensor, TensorTuple gather_list=None, Int64 dst=0, Group group=None, *, Bool async_op) => GatherToRankAsync"
  collective: group
  grad: manual
  sbp: local
  doc: |
    Gathers one tensor from each rank into a list on rank `dst`.

    Every rank of the group must make the call, which waits until all of them have. For CUDA
    tensors it then returns as soon as the work is queued on the current stream. Autograd does
    not record the call, and `backward` fails through a non-leaf tensor that it has overwritten.
  parameters:
    tensor: *contribution
    gather_list: >-
      On rank `dst`, the outputs, one for each rank of the group in ascending order of rank. Each
      must have the shape, dtype and device of `tensor`. The other ranks ignore the list, and may
      leave it as None.
    dst: >-
      The rank that receives, as numbered in the whole job even if `group` is given. The default is
      rank 0.
    group: *group
    async_op: *async_op
  returns: *work
  raises:
    ValueError: >-
      `dst` or the calling rank is not in `group`, or on rank `dst`, `gather_list` does not have one
      tensor per rank.
    RuntimeError: >-
      A tensor is global, or an output does not match `tensor`, is read-only, or overlaps itself or
      another output.
    <<: *peer_errors
  example: |
    >>> rank, size = flow.env.get_rank(), flow.env.get_world_size()
    >>> outputs = [flow.empty(1) for _ in range(size)] if rank == 0 else None
    >>> flow.comm.gather(flow.tensor([10.0 * rank]), outputs, dst=0)
    >>> rank != 0 or flow.cat(outputs).tolist() == [10.0 * r for r in range(size)]
    True

- name: scatter
  module: comm
  signature:
    - "Void (Tensor tensor, TensorTuple scatter_list=None, Int64 src=0, Group group=None) => ScatterFromRank"
    - "OptionalWork (Tensor tensor, TensorTuple scatter_list=None, Int64 src=0, Group group=None, *, Bool async_op) => ScatterFromRankAsync"
  collective: group
  grad: manual
  sbp: local
  doc: |
    Distributes a list of tensors from rank `src`, one to each rank.

    Every rank of the group must make the call, which waits until all of them have. For CUDA
    tensors it then returns as soon as the work is queued on the current stream. Autograd does
    not record the call, and `backward` fails through a non-leaf tensor that it has overwritten.
  parameters:
    tensor: *own_output
    scatter_list: >-
      On rank `src`, the inputs, one for each rank of the group in ascending order of rank. Each
      must have the shape, dtype and device of `tensor`. The other ranks ignore the list, and may
      leave it as None.
    src: >-
      The rank that sends, as numbered in the whole job even if `group` is given. The default is
      rank 0.
    group: *group
    async_op: *async_op
  returns: *work
  raises:
    ValueError: >-
      `src` or the calling rank is not in `group`, or on rank `src`, `scatter_list` does not have
      one tensor per rank.
    RuntimeError: >-
      A tensor is global, an input does not match `tensor`, or `tensor` is read-only or has elements
      that share memory.
    <<: *peer_errors
  example: |
    >>> rank, size = flow.env.get_rank(), flow.env.get_world_size()
    >>> inputs = [flow.tensor([10.0 * r]) for r in range(size)] if rank == 0 else None
    >>> x = flow.empty(1)
    >>> flow.comm.scatter(x, inputs, src=0)
    >>> x.item() == 10.0 * rank
    True

- name: send
  module: comm
  signature: "Void (Tensor input, Int64 dst, Bool send_meta=True, *, Group group=None) => Send"
  collective: dst
  grad: manual
  sbp: local
  doc: |
    Sends a tensor to rank `dst`, which must receive it with `flow.comm.recv`.

    The call waits until `dst` has called `recv`, so two ranks cannot both send to each other
    first. The tensor's shape, dtype and device type are sent with it, but its autograd history
    is not.
  parameters:
    input: The tensor to send.
    dst: The rank that receives, as numbered in the whole job even if `group` is given.
    send_meta: >-
      Has no effect, and is accepted for compatibility with OneFlow. The shape, dtype and device
      type are always sent.
    group: &pair_group >-
      A group that contains both ranks, and that both give. The default, None, means all ranks. Its
      other members do not take part.
  returns: None.
  raises:
    ValueError: >-
      `dst` is the calling rank, or one of the two is not in `group`.
    RuntimeError: >-
      `input` is a global tensor.
    flow.comm.MismatchError: >-
      The receiver expects another shape, dtype or device type, its arguments are invalid, or the
      ranks are deadlocked.
    flow.comm.PeerError: The receiver has exited or abandoned the call.
    flow.comm.TimeoutError: >-
      The receiver has not responded within the time set by `flow.comm.set_timeout`.
  example: |
    >>> if flow.env.get_rank() == 0:
    ...     x = flow.arange(3)
    ...     for dst in range(1, flow.env.get_world_size()):
    ...         flow.comm.send(x, dst)
    ... else:
    ...     x = flow.comm.recv(0)
    >>> x
    tensor([0, 1, 2])

- name: recv
  module: comm
  signature: "Tensor (Int64 src, Shape shape=None, DataType dtype=None, Device device=None, *, Tensor out=None, Group group=None) => Recv"
  collective: src
  grad: manual
  sbp: local
  doc: |
    Waits for the next tensor that rank `src` sends with `flow.comm.send`, and returns it.

    Unlike in PyTorch, no buffer is needed, because the sender's shape, dtype and device type
    arrive with the data. The arguments that describe the tensor are checked against what is
    sent, and never convert it. Autograd does not record the call.
  parameters:
    src: The rank that sends, as numbered in the whole job even if `group` is given.
    shape: The expected shape. The default, None, accepts any.
    dtype: The expected dtype. The default, None, accepts any.
    device: >-
      The device to receive on, whose type must be the sender's. With the default, None, a CPU
      tensor arrives on the CPU. A CUDA tensor arrives on the GPU chosen with
      `flow.cuda.set_device`, or else on the GPU of the local rank, unless this process has used
      only other GPUs.
    out: >-
      A tensor to overwrite, with the shape, dtype and device type of the one that is sent. The
      default, None, allocates a new one.
    group: *pair_group
  returns: >-
    `out` if it is given, and otherwise a new contiguous tensor with the sender's shape and dtype.
  raises:
    ValueError: >-
      `src` is the calling rank, or one of the two is not in `group`.
    RuntimeError: >-
      `out` contradicts `shape`, `dtype` or `device`, is a global tensor, is read-only or has
      elements that share memory.
    flow.comm.MismatchError: >-
      The tensor that is sent does not have the expected shape, dtype or device type, the sender's
      arguments are invalid, or the ranks are deadlocked.
    flow.comm.PeerError: The sender has exited or abandoned the call. `out` may be partly written.
    flow.comm.TimeoutError: >-
      The sender has not responded within the time set by `flow.comm.set_timeout`. `out` may be
      partly written.
  example: |
    >>> x = flow.zeros(2)
    >>> if flow.env.get_rank() == 0:
    ...     x += 5
    ...     for dst in range(1, flow.env.get_world_size()):
    ...         flow.comm.send(x, dst)
    ... else:
    ...     x = flow.comm.recv(0, out=x)
    >>> x
    tensor([5., 5.])

- name: isend
  module: comm
  signature: "Work (Tensor tensor, Int64 dst, Group group=None, Int64 tag=0) => StartSend"
  collective: dst
  grad: manual
  sbp: local
  doc: |
    Starts to send a tensor to rank `dst`, which must receive it with `flow.comm.irecv` or
    `flow.comm.recv`.

    It returns at once. An op that writes to `tensor` first waits until the send has ended.
  parameters:
    tensor: The tensor to send.
    dst: The rank that receives, as numbered in the whole job even if `group` is given.
    group: *pair_group
    tag: &tag >-
      A number that the send and its receive must agree on. It does not reorder messages: those from
      one rank to another are always matched in the order in which they were started.
  returns: &pair_work >-
    A `flow.comm.Work`. Its `wait` raises `flow.comm.MismatchError`, `flow.comm.PeerError` and
    `flow.comm.TimeoutError` where `send` and `recv` would.
  raises:
    ValueError: >-
      `dst` is the calling rank, or one of the two is not in `group`.
    RuntimeError: >-
      `tensor` is a global tensor.
  example: &ring |
    >>> rank, size = flow.env.get_rank(), flow.env.get_world_size()
    >>> x = flow.tensor(0)
    >>> if size > 1:
    ...     sending = flow.comm.isend(flow.tensor(rank), (rank + 1) % size)
    ...     receiving = flow.comm.irecv(x, (rank - 1) % size)
    ...     done = sending.wait() and receiving.wait()
    >>> x.item() == (rank - 1) % size
    True

- name: irecv
  module: comm
  signature: "Work (Tensor tensor, Int64 src, Group group=None, Int64 tag=0) => StartRecv"
  collective: src
  grad: manual
  sbp: local
  doc: |
    Starts to receive the next tensor that rank `src` sends with `flow.comm.isend` or
    `flow.comm.send`.

    It returns at once. An op that uses `tensor` first waits until the receive has ended.
  parameters:
    tensor: The tensor to overwrite, with the shape, dtype and device type of the one that is sent.
    src: The rank that sends, as numbered in the whole job even if `group` is given.
    group: *pair_group
    tag: *tag
  returns: *pair_work
  raises:
    ValueError: >-
      `src` is the calling rank, or one of the two is not in `group`.
    RuntimeError: >-
      `tensor` is a global tensor, is read-only or has elements that share memory.
  example: *ring

- name: barrier
  module: comm
  signature:
    - "Void (Group group=None) => Barrier"
    - "OptionalWork (Group group=None, *, Bool async_op) => BarrierAsync"
  collective: group
  doc: |
    Waits until every rank of the group has called `barrier`.

    It does not wait for work that is queued on a GPU. For that, call `flow.cuda.synchronize`
    first.
  parameters:
    group: *group
    async_op: *async_op
  returns: *work
  raises:
    ValueError: *outsider
    flow.comm.MismatchError: >-
      Another rank has called a different collective, or the ranks are deadlocked.
    flow.comm.PeerError: &peer_without_output Another rank has exited or abandoned the call.
    flow.comm.TimeoutError: &timeout_without_output >-
      Another rank has not responded within the time set by `flow.comm.set_timeout`.
  example: |
    >>> flow.comm.barrier()
    >>> print("Every rank has reached this point.")
    Every rank has reached this point.

- name: new_group
  module: comm
  signature: "Group (Shape ranks) => NewGroup"
  collective: world
  doc: |
    Creates a group of ranks, so that collectives can run on a subset of the job.

    Every rank of the job must make the call with the same ranks, even those that are not
    members. Only members may use the result. Within a group, the `src` and `dst` arguments of
    collectives still use the rank numbers of the whole job. A group lasts until
    `flow.comm.destroy_group` is called.
  parameters:
    ranks: The members, in any order. The group sorts them in ascending order.
  returns: >-
    A `flow.comm.Group`, to pass as the `group` of a collective. Its `ranks` attribute is a tuple of
    the members.
  raises:
    ValueError: >-
      `ranks` is empty, repeats a rank, or has a rank that the job does not.
    flow.comm.MismatchError: >-
      The ranks pass different members or call different collectives, or another rank's argument is
      invalid.
    flow.comm.PeerError: *peer_without_output
    flow.comm.TimeoutError: *timeout_without_output
  example: |
    >>> even = flow.comm.new_group(range(0, flow.env.get_world_size(), 2))
    >>> x = flow.ones(2)
    >>> if flow.env.get_rank() in even.ranks:
    ...     flow.comm.all_reduce(x, op="avg", group=even)
    >>> x
    tensor([1., 1.])

- name: _new_group_of_members
  signature: "Group (Shape ranks) => NewGroupOfMembers"
  doc: |
    Creates a group without communicating, so that only its members need to make the call. They
    must create their groups of the same ranks in the same order.

- name: shrink_group
  module: comm
  signature: "Group (Group group=None) => ShrinkGroup"
  doc: |
    Returns a new group of those members of a group that are still alive.

    Call it on every surviving member after a `flow.comm.PeerError`. They all get the same group,
    whichever ranks have died, and even if more die during the call. A rank that dies after it has
    made the call may still be in the result. The next collective then raises `PeerError`, and you
    can shrink again. Ranks keep their numbers.

    The old group is destroyed. A rank counts as dead only if its process has ended, so a rank that
    hangs or cannot be reached makes the call time out.
  parameters:
    group: >-
      The group to shrink. The default, None, means all ranks. If it has been shrunk before, the
      latest result is shrunk.
  returns: A `flow.comm.Group`, to pass as the `group` of later collectives.
  raises:
    ValueError: *outsider
    flow.comm.PeerError: >-
      The ranks cannot find each other, because the process that ran the rendezvous server died
      before the group's first collective.
    flow.comm.TimeoutError: >-
      A living member has not made the call within the time set by `flow.comm.set_timeout`. You can
      call it again.
  example: |
    >>> group = flow.comm.new_group(range(flow.env.get_world_size()))
    >>> survivors = flow.comm.shrink_group(group)
    >>> survivors.ranks == group.ranks  # No rank has died.
    True

- name: destroy_group
  module: comm
  signature: "Void (Group group) => DestroyGroup"
  doc: |
    Frees what a group holds on this rank: its shared memory, buffers, data connections, thread and
    NCCL communicator.

    It first waits for this rank's calls in the group to end, but it does not wait for the other
    members. Each should call it too. Later calls in the group raise an error on every member. It
    does nothing if the group has been destroyed already.
  parameters:
    group: A group from `flow.comm.new_group` or `flow.comm.shrink_group`.
  returns: None.
  raises:
    TypeError: >-
      `group` is not a group.
  example: |
    >>> group = flow.comm.new_group(range(flow.env.get_world_size()))
    >>> flow.comm.barrier(group)
    >>> flow.comm.destroy_group(group)

- name: _decline
  signature: "Void (String name, String reason, Group group=None, Int64 dst=None, Int64 src=None) => DeclineCall"
  doc: |
    Tells the ranks that wait for a collective, which is written in Python, that it has failed on
    this rank. They are those of `group`, or the one that `dst` or `src` names.

- name: touch
  module: comm
  signature: "Void (TensorTuple tensors) => Touch"
  grad: manual
  sbp: local
  doc: |
    Makes the CUDA stream on which NCCL runs wait for the work that is already queued for these
    tensors.

    It moves no data and involves no other rank. Every collective does this for its own tensors,
    so you rarely need to call it.
  parameters:
    tensors: The tensors to wait for. CPU tensors are ignored.
  returns: None.
  raises:
    RuntimeError: One of the tensors is a global tensor.
  example: |
    >>> x = flow.ones(2)
    >>> flow.comm.touch([x])
    >>> x
    tensor([1., 1.])

- name: set_timeout
  module: comm
  signature: "Void (Double seconds) => SetTimeout"
  doc: |
    Sets how long this rank waits for another before it raises `flow.comm.TimeoutError`.

    The setting applies to all communication of the calling process, and does not affect other
    ranks. It is 600 seconds until you change it.
  parameters:
    seconds: The time limit, in seconds.
  returns: None.
  raises:
    ValueError: >-
      `seconds` is not positive and finite.
  example: |
    >>> flow.comm.set_timeout(30)
    >>> flow.comm.barrier()
    >>> flow.comm.set_timeout(600)  # Restore the default.
