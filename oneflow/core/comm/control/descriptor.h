// What each rank says of its call, for all to compare before any data moves.
#ifndef ONEFLOW_CORE_COMM_CONTROL_DESCRIPTOR_H_
#define ONEFLOW_CORE_COMM_CONTROL_DESCRIPTOR_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/types/span.h"
#include "oneflow/core/common/dtype.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/common/shape.h"

namespace oneflow::comm {

enum class Collective : uint8_t {
  kAllReduce,
  kReduce,
  kBroadcast,
  kAllGather,
  kReduceScatter,
  kAllToAll,
  kGather,
  kScatter,
  kSend,
  kRecv,
  kBarrier,
  kNewGroup,
  kToGlobal,
  kGlobalOp,  // Its ranks learn whether it has failed on any, and the shapes of its results.
};

enum class ReduceOp : uint8_t { kSum, kProduct, kMax, kMin, kAverage };
Maybe<ReduceOp> ParseReduceOp(std::string_view name);

// Plain bytes, which go through shared memory and sockets as they are. A field that a rank leaves
// unset agrees with anything.
struct Descriptor {
  static constexpr int8_t kUnset = -1;

  // It notes the host language's line.
  static Descriptor Of(Collective collective);
  // None unless the bytes are those of a sound descriptor.
  static std::optional<Descriptor> FromBytes(std::string_view bytes);

  std::string_view bytes() const { return {reinterpret_cast<const char*>(this), sizeof(*this)}; }
  void SetDType(DType value) { dtype = static_cast<int8_t>(value); }
  // Longer lists are cut.
  void SetShape(Int64List sizes);
  Int64List shape() const { return {sizes, static_cast<size_t>(ndim)}; }
  // "reduce(float32[2] on cpu, dst=0, op='sum') at train.py:7"
  std::string ToString() const;

  Collective collective;
  int8_t dtype = kUnset;
  int8_t is_cuda = kUnset;
  int8_t reduce_op = kUnset;
  int32_t ndim = kUnset;
  int64_t root = kUnset;
  // What the other fields cannot hold, as a hash. These must be equal.
  uint64_t fingerprint = 0;
  // A hash of what this rank sends, less one of what it expects. These must add up to 0.
  uint64_t balance = 0;
  // The elements in the longest piece that it moves. These may differ.
  int64_t longest = 0;
  int64_t sizes[kMaxDims] = {};
  char line[216] = {};
};

// A hash for `fingerprint` and `balance`, the same in every process.
uint64_t MixInto(uint64_t hash, Int64List values);

// The calls of `ranks` as one, with each field that any has set, and the greatest `longest`. If
// they differ, a MismatchError that shows them.
Maybe<Descriptor> Reconcile(absl::Span<const Descriptor* const> calls, absl::Span<const int> ranks);

// "rank 3", or "ranks 0, 1, 5". A long list is cut.
std::string NameRanks(absl::Span<const int> ranks);

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_CONTROL_DESCRIPTOR_H_
