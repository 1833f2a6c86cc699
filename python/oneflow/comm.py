"""Collectives among the processes of a job. No call is needed to start them."""

from oneflow import _C

Group = _C._Group
MismatchError = _C._MismatchError
PeerError = _C._PeerError
TimeoutError = _C._TimeoutError

# These are the built-in functions themselves, so that the line of a call is the program's own.
all_gather = _C._comm.all_gather
all_gather_into_tensor = _C._comm.all_gather_into_tensor
all_reduce = _C._comm.all_reduce
all_to_all = _C._comm.all_to_all
barrier = _C._comm.barrier
broadcast = _C._comm.broadcast
gather = _C._comm.gather
new_group = _C._comm.new_group
recv = _C._comm.recv
reduce = _C._comm.reduce
reduce_scatter = _C._comm.reduce_scatter
reduce_scatter_tensor = _C._comm.reduce_scatter_tensor
scatter = _C._comm.scatter
send = _C._comm.send
set_timeout = _C._comm.set_timeout
touch = _C._comm.touch
