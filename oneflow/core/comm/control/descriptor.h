// The descriptor of a call: a summary of one rank's arguments, which the ranks compare before any
// data moves.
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
  // An op on global tensors. Its ranks exchange the shapes of its results, and whether it failed on
  // any of them.
  kGlobalOp,
};

// The exact ops are a sum and an average of floats under flow.exact_reductions(). They have no
// names of their own.
enum class ReduceOp : uint8_t { kSum, kProduct, kMax, kMin, kAverage, kExactSum, kExactAverage };
inline bool IsExact(ReduceOp op) { return op >= ReduceOp::kExactSum; }
Maybe<ReduceOp> ParseReduceOp(std::string_view name);

// A descriptor is copied byte for byte through shared memory. A field that a rank leaves unset
// matches any value.
struct Descriptor {
  static constexpr int8_t kUnset = -1;

  // Returns a descriptor that records the calling line of the user's program.
  static Descriptor Of(Collective collective);
  // Returns nullopt unless the bytes are a valid descriptor.
  static std::optional<Descriptor> FromBytes(std::string_view bytes);

  // Leaves out the unused parts of `sizes` and `line`.
  std::string ToBytes() const;
  void SetDType(DType value) { dtype = static_cast<int8_t>(value); }
  // A list of more than kMaxDims sizes is truncated.
  void SetShape(Int64List sizes);
  Int64List shape() const { return {sizes, static_cast<size_t>(ndim)}; }
  // Returns text such as "reduce(float32[2] on cpu, dst=0, op='sum') at train.py:7".
  std::string ToString() const;

  Collective collective;
  int8_t dtype = kUnset;
  int8_t is_cuda = kUnset;
  int8_t reduce_op = kUnset;
  int32_t ndim = kUnset;
  int64_t root = kUnset;
  // A hash of the arguments that have no field of their own. It must be equal on all ranks.
  uint64_t fingerprint = 0;
  // For a call on global tensors, the fingerprint of how they were made, and otherwise 0.
  uint64_t lineage = 0;
  // A hash of the shapes that this rank sends, minus a hash of the shapes that it expects to
  // receive. The sum over all ranks must be 0.
  uint64_t balance = 0;
  // The number of elements in the longest piece that this rank moves. It may differ between ranks.
  int64_t longest = 0;
  int64_t sizes[kMaxDims] = {};
  char line[216] = {};
};

// Mixes `values` into a hash for `fingerprint` or `balance`. Every process gets the same result.
uint64_t MixInto(uint64_t hash, Int64List values);

// Merges the descriptors of `ranks` into one, which has every field that any of them set, and the
// greatest `longest`. If they conflict, it returns a MismatchError that lists them.
Maybe<Descriptor> Reconcile(absl::Span<const Descriptor* const> calls, absl::Span<const int> ranks);

// Merges the descriptors of some of a group's members, so that the result can stand for them in
// another MergeSome. Returns nullopt if only Reconcile, given all members, can tell whether they
// agree.
std::optional<Descriptor> MergeSome(absl::Span<const Descriptor> calls);

// Returns whether Reconcile failed because every rank gave a `lineage`, and not all the same one.
bool IsLineageMismatch(const Error& error);

// Returns a line for each distinct text, such as "\n  ranks 0, 2: text". A long list is truncated.
std::string ListByRank(absl::Span<const std::string> texts, absl::Span<const int> ranks);

// Returns text such as "rank 3" or "ranks 0, 1, 5". A long list is truncated.
std::string NameRanks(absl::Span<const int> ranks);

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_CONTROL_DESCRIPTOR_H_
