// Merges the partial results of a team's threads (see grid.h), with shuffles and shared memory.
#ifndef ONEFLOW_USER_KERNELS_REDUCE_CUDA_TEAMS_CUH_
#define ONEFLOW_USER_KERNELS_REDUCE_CUDA_TEAMS_CUH_

#include "oneflow/user/kernels/reduce/cuda/grid.h"
#include "oneflow/user/kernels/reduce/reducers/cuda/batch.cuh"

namespace oneflow::kernels::cuda_reduce {

template <typename R>
inline constexpr bool kMergesCheaply = R::kCost == 1 && !TakesBatches<R>;

// A thread's team, and its index in the team. A few threads of a block may belong to no team.
struct TeamPosition {
  __device__ __forceinline__ explicit TeamPosition(const Teams& teams) {
    const int slow = static_cast<int>(threadIdx.x) * teams.inverse >> 16;
    const int fast = static_cast<int>(threadIdx.x) - slow * teams.width;
    team = teams.members_are_neighbors ? slow : fast;
    member = teams.members_are_neighbors ? fast : slow;
  }

  int team;
  int member;
};

// Merges the states within each team. Returns the index of the team whose total this thread now
// holds in `state`, or -1. Every thread of the block must call it, and pass a barrier before
// calling it again.
template <typename R>
__device__ __forceinline__ int MergeTeams(const R& reducer, const Teams& teams,
                                          TeamPosition team_position, State<R>& state) {
  int size = teams.size;
  bool has_state = team_position.member < size;
  if (kMergesCheaply<R> && teams.members_are_neighbors) {
    OF_UNROLL
    for (int distance = 1; distance < cuda::kWarpSize; distance *= 2) {
      if (distance >= size) break;
      state = reducer.Merge(state, cuda::ShuffleXor(state, distance));
    }
    has_state = (team_position.member & (cuda::kWarpSize - 1)) == 0;
    team_position.member >>= 5;
    size = (size + cuda::kWarpSize - 1) >> 5;
  }
  if (size == 1) return has_state && team_position.member == 0 ? team_position.team : -1;

  // The first threads of the block merge the states pairwise in shared memory. Unlike with
  // shuffles, the other warps then execute no merges.
  __shared__ typename R::Wide shared[R::kParts][cuda::kBlockSize];
  const auto store = [&](int slot) {
    OF_UNROLL
    for (int k = 0; k < R::kParts; ++k) shared[k][slot] = state[k];
  };
  const auto load = [&](int slot) {
    State<R> loaded;
    OF_UNROLL
    for (int k = 0; k < R::kParts; ++k) loaded[k] = shared[k][slot];
    return loaded;
  };
  const auto thread = static_cast<int>(threadIdx.x);
  if (has_state) store(team_position.member * teams.count + team_position.team);
  OF_DO_NOT_UNROLL
  while (size > 1) {
    const int pairs = size >> 1;
    size -= pairs;
    __syncthreads();
    if (thread < pairs * teams.count) {
      state = reducer.Merge(load(thread), load(thread + size * teams.count));
      store(thread);
    }
  }
  return thread < teams.count ? thread : -1;
}

}  // namespace oneflow::kernels::cuda_reduce

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CUDA_TEAMS_CUH_
