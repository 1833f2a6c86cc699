// Sums the groups of groups.h on a GPU, where one thread would be far too slow for a large group. A
// "run" of level n is 32^n sorted entries that start at a multiple of 32^n. First, each run that
// lies within one group is summed from the runs of the level below. Then one thread for each group
// adds the longest runs that fit in it. So the order of the additions depends only on the indices.
#ifndef ONEFLOW_USER_KERNELS_INDEX_GROUP_SUMS_CUH_
#define ONEFLOW_USER_KERNELS_INDEX_GROUP_SUMS_CUH_

#include "oneflow/user/kernels/index/groups.h"
#include "oneflow/user/kernels/iteration/positions.cuh"

namespace oneflow::kernels::detail {

template <typename T>
class GroupSums {
 public:
  static Maybe<void> AddTo(const Tensor& places, const Groups& groups, const Tensor& values,
                           FaultSink gate) {
    GroupSums body(groups, places, values);
    const int64_t entries = body.entries_.count();
    int64_t runs = 0;
    for (int level = 1; RunsOf(level, entries) > 0; ++level) {
      body.first_run_[level] = runs;
      runs += RunsOf(level, entries);
    }
    const Tensor sums =
        JUST(Tensor::Empty({runs, body.slice_length_}, kDTypeOf<Total<T>>, places.device()));
    body.sums_ = sums.data<Total<T>>();
    const auto launch = [&](int level) {
      body.level_ = level;
      return ForEachPositionOnCuda(places.device().index(),
                                   RunsOf(level, entries) * body.slice_length_, body, gate);
    };
    for (int level = 1; RunsOf(level, entries) > 0; ++level) JUST(launch(level));
    return launch(0);
  }

  // Each position handles one element of the slice, for one run of this launch's level. Level 0 is
  // launched last: there, the thread of a group's last entry writes the total.
  __device__ __forceinline__ void operator()(int64_t position, const KernelContext& context) const {
    const int64_t run = position / slice_length_;
    const int64_t element = position - run * slice_length_;
    const int64_t last = ((run + 1) << (kRunShift * level_)) - 1;
    const int64_t key = entries_.KeyAt(last);
    if (context.sink.failed()) return;
    const auto offsets = slice_.At(element);
    if (level_ > 0) {
      const int64_t first = run << (kRunShift * level_);
      if (entries_.KeyAt(first) != key) return;
      const Total<T> head = SumOfRun(level_ - 1, first, element, offsets[1]);
      sums_[(first_run_[level_] + run) * slice_length_ + element] =
          AddEntries(head, first + LengthOf(level_ - 1), last, level_ - 1, element, offsets[1]);
    } else if (entries_.EndsGroup(last, key)) {
      T& target = *reinterpret_cast<T*>(places_ + key + offsets[0]);
      target =
          ElementCast<T>(AddEntries(ElementCast<Total<T>>(target), entries_.FirstOfGroup(last, key),
                                    last, kLevels - 1, element, offsets[1]));
    }
  }

 private:
  // The log2 of the fan-in. A larger one needs fewer launches, but more additions in each thread.
  static constexpr int kRunShift = 5;
  static constexpr int kLevels = 62 / kRunShift;

  GroupSums(const Groups& groups, const Tensor& places, const Tensor& values)
      : places_(places.data()),
        entries_(groups, values),
        slice_(groups.slice),
        slice_length_(CountSteps(groups.slice)) {}

  static int64_t RunsOf(int level, int64_t entries) {
    return level < kLevels ? entries >> (kRunShift * level) : 0;
  }
  static __device__ __forceinline__ int64_t LengthOf(int level) {
    return int64_t{1} << (kRunShift * level);
  }

  __device__ __forceinline__ Total<T> SumOfRun(int level, int64_t first, int64_t element,
                                               int64_t value_offset) const {
    if (level == 0)
      return ElementCast<Total<T>>(
          *reinterpret_cast<const T*>(entries_.SliceAt(first) + value_offset));
    return sums_[(first_run_[level] + (first >> (kRunShift * level))) * slice_length_ + element];
  }

  // Adds the entries `first` through `last` to `total`, using runs of at most level `highest`.
  __device__ __forceinline__ Total<T> AddEntries(Total<T> total, int64_t first, int64_t last,
                                                 int highest, int64_t element,
                                                 int64_t value_offset) const {
    while (first <= last) {
      int level = 0;
      while (level < highest && (first & (LengthOf(level + 1) - 1)) == 0 &&
             first + LengthOf(level + 1) - 1 <= last)
        ++level;
      total = ops::Plus(total, SumOfRun(level, first, element, value_offset));
      first += LengthOf(level);
    }
    return total;
  }

  std::byte* places_;
  SortedEntries entries_;
  FixedAxes<2> slice_;  // Strides: {places, values}.
  int64_t slice_length_;
  int level_ = 0;
  // Indexed by level, then run, then element of the slice.
  Total<T>* sums_ = nullptr;
  int64_t first_run_[kLevels] = {};
};

}  // namespace oneflow::kernels::detail

#endif  // ONEFLOW_USER_KERNELS_INDEX_GROUP_SUMS_CUH_
