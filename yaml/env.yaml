- name: get_rank
  module: env
  signature: "Int64 () => GetRank"
  doc: |
    This process's number in its job, from 0.

    >>> flow.env.get_rank(), flow.env.get_world_size()
    (0, 1)

- name: get_world_size
  module: env
  signature: "Int64 () => GetWorldSize"
  doc: How many ranks the job has. Without a launcher, it is 1.

- name: get_local_rank
  module: env
  signature: "Int64 () => GetLocalRank"
  doc: This process's number among those of its host.

- name: get_node_size
  module: env
  signature: "Int64 () => GetNodeSize"
  doc: How many hosts the job has.

- name: _serve_rendezvous
  signature: "Int64 (String host, Int64 port, Int64 world_size, String token) => ServeRendezvous"
  doc: For the launcher. It returns the port, which is any free one for 0.

- name: _report_exit
  signature: "Void (Int32 rank) => ReportExit"
  doc: For the launcher, so that no rank waits for one that exited before it came.
