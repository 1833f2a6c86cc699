// The lineage of a global tensor: the ops, operands and numbers that it was made from. The ranks
// compare its fingerprint whenever they combine their shards, so that ranks which have made a
// tensor differently get an error and not a mixture.
#ifndef ONEFLOW_CORE_GLOBAL_LINEAGE_H_
#define ONEFLOW_CORE_GLOBAL_LINEAGE_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/types/span.h"
#include "oneflow/core/common/error.h"

namespace oneflow::global {

// A running hash that is the same in every process.
class Fingerprint {
 public:
  Fingerprint() = default;
  explicit Fingerprint(std::string_view name) { MixText(name); }

  void Mix(uint64_t word) {
    hash_ = (hash_ ^ word) * 0x9E3779B97F4A7C15;
    hash_ ^= hash_ >> 32;
  }
  void MixText(std::string_view text) {
    uint64_t word = 0;
    for (const char letter : text) word = word * 131 + letter;
    Mix(word);
  }

  uint64_t value() const { return hash_; }

 private:
  uint64_t hash_ = 1;
};

// The last step of a lineage. Its fingerprint covers all the steps before it too.
struct Lineage {
  // Returns the step that this thread is making now. `op` must have static lifetime, and names the
  // step unless the host language knows which op the user called.
  static Lineage Derive(const char* op, Fingerprint arguments, absl::Span<const Lineage> parents);

  explicit operator bool() const { return fingerprint != 0; }

  uint64_t fingerprint = 0;
  const char* op = nullptr;
  const StackFrame* site = nullptr;
};

// One step, and one of the steps that it was derived from, if there is any.
struct LineageLink {
  Lineage child;
  Lineage parent;
};

// Returns the links that lead to `last`, the newest first. Each thread remembers only its most
// recent links, so the oldest of a long lineage are missing.
std::vector<LineageLink> TraceBack(const Lineage& last);

}  // namespace oneflow::global

#endif  // ONEFLOW_CORE_GLOBAL_LINEAGE_H_
