// The record through which an op's kernels report a failed check (a "fault"), on the CPU or a GPU.
// If several checks fail, the one at the lowest position is kept, whichever thread ran first.
#ifndef ONEFLOW_CORE_DEVICE_FAULT_RECORD_H_
#define ONEFLOW_CORE_DEVICE_FAULT_RECORD_H_

#include <atomic>
#include <bit>
#include <concepts>
#include <cstdint>

#include "oneflow/core/common/error.h"
#include "oneflow/core/common/host_device.h"

#if defined(__CUDACC__)
#include <cuda_runtime.h>
#endif
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#error "The record's lock needs the lanes of a warp to run independently, as from sm_70 on."
#endif

namespace oneflow {

// A numeric argument of a check's message.
struct FaultValue {
  enum Kind : int { kSigned, kUnsigned, kFloat };

  template <typename T>
    requires std::is_arithmetic_v<T>
  OF_HOST_DEVICE static FaultValue Of(T value) {
    if constexpr (std::floating_point<T>) {
      return {kFloat, std::bit_cast<uint64_t>(static_cast<double>(value))};
    } else {
      return {std::signed_integral<T> ? kSigned : kUnsigned, static_cast<uint64_t>(value)};
    }
  }

  Kind kind;
  uint64_t bits;
};

// The source location and text of a check. The strings are in the memory of the kernel's device.
struct FaultSite {
  ErrorKind kind;
  const char* file;
  int line;
  const char* function;
  const char* condition;
  const char* format;
};

// The thread that ran a check. `position` is the index of its work item within the op.
struct FaultPlace {
  int64_t position;
  int64_t block;
  int thread;
};

// Holds at most one fault. The record is empty when `rank` and `lock` are 0.
struct FaultRecord {
  static constexpr int kMaxValues = 8;
  // Longer strings are truncated.
  static constexpr int kMaxText = 256;

  OF_HOST_DEVICE bool failed() const { return rank != 0; }

  unsigned long long rank = 0;  // The fault's priority: higher for a lower position.
  unsigned lock = 0;
  ErrorKind kind;
  int line;
  int value_count;
  FaultPlace place;
  FaultValue values[kMaxValues];
  char file[kMaxText];
  char function[kMaxText];
  char condition[kMaxText];
  char format[kMaxText];
};

// Where a kernel reports faults. A default-constructed sink discards them, and is for kernels whose
// checks cannot fail.
struct FaultSink {
  // Returns whether a check failed in an earlier kernel of this op. Kernels test it before they
  // write to an existing tensor. Call it only on the device that holds the record.
  OF_HOST_DEVICE bool failed() const { return record != nullptr && record->failed(); }

  FaultRecord* record = nullptr;
  // GPU only: a flag in host memory, set on a fault, so that success needs no copy to the host.
  volatile int* raised = nullptr;
};

namespace detail {

// clang-format off
#ifdef __CUDA_ARCH__
__device__ inline unsigned long long LoadRank(FaultRecord& record) { return *static_cast<volatile unsigned long long*>(&record.rank); }
__device__ inline bool RaiseRank(FaultRecord& record, unsigned long long rank) { return atomicMax(&record.rank, rank) < rank; }
__device__ inline bool TryLock(FaultRecord& record) {
  const bool locked = atomicCAS(&record.lock, 0U, 1U) == 0;
  __threadfence();
  return locked;
}
__device__ inline void Unlock(FaultRecord& record) {
  __threadfence();
  atomicExch(&record.lock, 0U);
}
#else
inline unsigned long long LoadRank(FaultRecord& record) { return std::atomic_ref(record.rank).load(); }
inline bool RaiseRank(FaultRecord& record, unsigned long long rank) {
  unsigned long long old = LoadRank(record);
  while (old < rank && !std::atomic_ref(record.rank).compare_exchange_weak(old, rank)) {}
  return old < rank;
}
inline bool TryLock(FaultRecord& record) { return std::atomic_ref(record.lock).exchange(1) == 0; }
inline void Unlock(FaultRecord& record) { std::atomic_ref(record.lock).store(0); }
#endif
// clang-format on

OF_HOST_DEVICE void CopyText(char* target, const char* source) {
  int length = 0;
  for (; length + 1 < FaultRecord::kMaxText && source[length] != '\0'; ++length)
    target[length] = source[length];
  target[length] = '\0';
}

// Records the fault, unless one at the same or a lower position has already been reported.
template <typename... Values>
OF_HOST_DEVICE_CALL void RecordFault(FaultSink sink, FaultPlace place, FaultSite site,
                                     Values... values) {
  static_assert(sizeof...(Values) <= FaultRecord::kMaxValues, "a check shows at most 8 values");
  if (sink.record == nullptr) return;
  FaultRecord& record = *sink.record;
  const unsigned long long rank = ~static_cast<unsigned long long>(place.position);
  if (LoadRank(record) >= rank || !RaiseRank(record, rank)) return;
  // A thread stops waiting once a fault at a lower position is reported, so contention stays low.
  while (!TryLock(record)) {
    if (LoadRank(record) != rank) return;
  }
  if (LoadRank(record) == rank) {
    record.kind = site.kind;
    record.line = site.line;
    record.place = place;
    record.value_count = 0;
    ((record.values[record.value_count++] = FaultValue::Of(values)), ...);
    CopyText(record.file, site.file);
    CopyText(record.function, site.function);
    CopyText(record.condition, site.condition);
    CopyText(record.format, site.format);
    if (sink.raised != nullptr) *sink.raised = 1;
  }
  Unlock(record);
}

}  // namespace detail

// Converts a record to an Error. Requires that the record is in host memory and has failed.
Error ToError(const FaultRecord& record);

}  // namespace oneflow

#endif  // ONEFLOW_CORE_DEVICE_FAULT_RECORD_H_
