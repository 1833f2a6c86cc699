- name: get_rank
  module: env
  signature: "Int64 () => GetRank"
  doc: |
    Returns the rank of this process, which is its index among all processes of the distributed
    job.

    The launcher provides it through an environment variable such as `RANK`. No initialization
    call is needed.
  returns: >-
    An int from 0 to the world size minus 1. It is 0 in a process that was started without a
    launcher.
  raises: &bad_environment
    ValueError: >-
      The launcher's environment variables, such as `RANK` and `WORLD_SIZE`, are invalid or
      incomplete.
  example: |
    >>> 0 <= flow.env.get_rank() < flow.env.get_world_size()
    True

- name: get_world_size
  module: env
  signature: "Int64 () => GetWorldSize"
  doc: |
    Returns the number of processes (ranks) in the distributed job.

    The launcher provides it through an environment variable such as `WORLD_SIZE`. No
    initialization call is needed.
  returns: A positive int. It is 1 in a process that was started without a launcher.
  raises: *bad_environment
  example: |
    >>> count = flow.tensor(1)
    >>> flow.comm.all_reduce(count)  # Each rank adds 1.
    >>> count.item() == flow.env.get_world_size()
    True

- name: get_local_rank
  module: env
  signature: "Int64 () => GetLocalRank"
  doc: |
    Returns the index of this process among the job's processes on the same host.

    Use it to give each process its own GPU, as in `f"cuda:{flow.env.get_local_rank()}"`.
  returns: An int, counted from 0. It is 0 in a process that was started without a launcher.
  raises: *bad_environment
  example: |
    >>> 0 <= flow.env.get_local_rank() < flow.env.get_world_size()
    True

- name: get_node_size
  module: env
  signature: "Int64 () => GetNodeSize"
  doc: Returns the number of hosts (nodes) that the distributed job runs on.
  returns: A positive int. It is 1 in a process that was started without a launcher.
  raises: *bad_environment
  example: |
    >>> 1 <= flow.env.get_node_size() <= flow.env.get_world_size()
    True

- name: _serve_rendezvous
  signature: "Int64 (String host, Int64 port, Int64 world_size, String token, Int32 attempt=0) => ServeRendezvous"
  doc: |
    Starts the launcher's rendezvous server and returns its port. If `port` is 0, it picks a
    free one. If it is the port of the running server, that one starts over for a new `attempt`.

- name: _join_job
  signature: "Void (Int32 rank, Int32 world_size, String host, Int32 port, String token, Bool is_served) => JoinJob"
  doc: |
    Sets this process's place in a job, as a launcher's environment variables would. Unless
    `is_served`, rank 0 runs the rendezvous server.

- name: _report_exit
  signature: "Void (Int32 rank) => ReportExit"
  doc: |
    Tells the launcher's rendezvous server that a rank has exited, so that the others do not
    wait for it to join.
