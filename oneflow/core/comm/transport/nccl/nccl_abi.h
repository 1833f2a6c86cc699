// Declares the part of NCCL's interface that we use, as of version 2.18, because the CUDA toolkit
// does not include nccl.h.
#ifndef ONEFLOW_CORE_COMM_TRANSPORT_NCCL_NCCL_ABI_H_
#define ONEFLOW_CORE_COMM_TRANSPORT_NCCL_NCCL_ABI_H_

#include <cuda_runtime.h>

#include <climits>
#include <cstddef>

namespace oneflow::nccl {

// In older versions, NCCL's own thread creates a context on GPU 0, and an abort may hang or free
// memory that a launch is still using.
inline constexpr int kOldestVersion = 22400;

using Comm = struct Communicator*;

enum Result : int {
  kSuccess = 0,
  kSystemError = 2,
  kInvalidArgument = 4,
  kInvalidUsage = 5,
  kInProgress = 7
};
enum DataType : int { kInt8 = 0, kUInt8 = 1, kInt32 = 2, kInt64 = 4, kFloat32 = 7, kFloat64 = 8 };
enum Op : int { kSum = 0, kProduct = 1, kMax = 2, kMin = 3, kAverage = 4 };

struct UniqueId {
  char bytes[128];
};

// This is ncclConfig_t. A newer NCCL uses its defaults for the fields that this version lacks.
struct Config {
  size_t size = sizeof(Config);
  unsigned magic = 0xCAFEBEEF;
  unsigned version = 21800;  // The NCCL version whose layout this struct has.
  int blocking = 0;
  int cga_cluster_size = INT_MIN;
  int min_ctas = INT_MIN;
  int max_ctas = INT_MIN;
  const char* net_name = nullptr;
  int split_share = INT_MIN;
  // This was padding in version 2.18, and newer versions read their traffic class from it.
  int traffic_class = INT_MIN;
};

using GetVersion = Result(int* version);
using GetUniqueId = Result(UniqueId* id);
using GetErrorString = const char*(Result result);
using GetLastError = const char*(Comm comm);
using CommInitRankConfig = Result(Comm* comm, int size, UniqueId id, int rank, Config* config);
using CommGetAsyncError = Result(Comm comm, Result* state);
using CommDestroy = Result(Comm comm);
using CommAbort = Result(Comm comm);
using GroupStart = Result();
using GroupEnd = Result();
using Send = Result(const void* data, size_t count, DataType type, int peer, Comm comm,
                    cudaStream_t stream);
using Recv = Result(void* data, size_t count, DataType type, int peer, Comm comm,
                    cudaStream_t stream);
using Broadcast = Result(const void* input, void* output, size_t count, DataType type, int root,
                         Comm comm, cudaStream_t stream);
using AllGather = Result(const void* input, void* output, size_t count, DataType type, Comm comm,
                         cudaStream_t stream);
using AllReduce = Result(const void* input, void* output, size_t count, DataType type, Op op,
                         Comm comm, cudaStream_t stream);
using ReduceScatter = AllReduce;
using Reduce = Result(const void* input, void* output, size_t count, DataType type, Op op, int root,
                      Comm comm, cudaStream_t stream);

// The library exports each of these functions with the prefix "nccl".
// clang-format off
#define OF_FOR_EACH_NCCL_FUNCTION(X)                                                         \
  X(GetVersion) X(GetUniqueId) X(GetErrorString) X(GetLastError) X(CommInitRankConfig)       \
  X(CommGetAsyncError) X(CommDestroy) X(CommAbort) X(GroupStart) X(GroupEnd) X(Send) X(Recv) \
  X(Broadcast) X(AllGather) X(AllReduce) X(ReduceScatter) X(Reduce)
// clang-format on
// clang-format on

}  // namespace oneflow::nccl

#endif  // ONEFLOW_CORE_COMM_TRANSPORT_NCCL_NCCL_ABI_H_
