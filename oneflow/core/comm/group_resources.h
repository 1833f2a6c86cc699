// What a group's calls have set up on this rank, and Group::Destroy frees.
#ifndef ONEFLOW_CORE_COMM_GROUP_RESOURCES_H_
#define ONEFLOW_CORE_COMM_GROUP_RESOURCES_H_

#include <memory>
#include <vector>

#include "oneflow/core/comm/transport/multi_host.h"
#include "oneflow/core/comm/transport/nccl/nccl.h"
#include "oneflow/core/comm/transport/shm/shared_memory.h"
#include "oneflow/core/device/cuda/streams.h"

namespace oneflow::comm {

class WorkQueue;

struct GroupResources {
  // Only the thread that runs the group's current call uses these.
  bool is_bootstrapped = false;
  std::vector<int> host_leaders;                // For each member, the first member on its host.
  std::unique_ptr<SharedMemory> shared_memory;  // It exists if all members share it.
  std::unique_ptr<Transport> messages;
  std::unique_ptr<MultiHost> multi_host;
  std::unique_ptr<Nccl> nccl;

  // The coordinator's mutex guards these.
  std::shared_ptr<const cuda::Stream> stream;
  std::shared_ptr<WorkQueue> queue;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_GROUP_RESOURCES_H_
