#include "oneflow/core/device/cpu/simd_target.h"

#include "absl/strings/str_join.h"
#include "hwy/targets.h"

namespace oneflow::cpu {
namespace {

// Highway has a bit for each target; a lower bit is a better target.
int64_t BestOf(int64_t targets) { return targets & -targets; }

int64_t UsableTargets() {
  static const int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
  return targets;
}

int BytesOf(int64_t target) { return target <= HWY_AVX3 ? 64 : target == HWY_AVX2 ? 32 : 16; }

int vector_bytes = BytesOf(BestOf(UsableTargets()));

}  // namespace

int VectorBytes() { return vector_bytes; }

std::vector<std::string> SimdTargets() {
  std::vector<std::string> names;
  for (int64_t rest = UsableTargets(); rest != 0; rest ^= BestOf(rest)) {
    names.emplace_back(hwy::TargetName(BestOf(rest)));
  }
  return names;
}

Maybe<void> SetSimdTarget(std::string_view name) {
  for (int64_t rest = UsableTargets(); rest != 0; rest ^= BestOf(rest)) {
    if (name != hwy::TargetName(BestOf(rest))) continue;
    hwy::SetSupportedTargetsForTest(BestOf(rest));
    vector_bytes = BytesOf(BestOf(rest));
    return Ok();
  }
  RETURN_ERROR() << Error::ValueError() << "the SIMD target must be one of "
                 << absl::StrJoin(SimdTargets(), ", ") << ", but got '" << name << "'";
}

}  // namespace oneflow::cpu
