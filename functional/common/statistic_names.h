// The names by which users choose a grouped or a moving reduction.
#ifndef FUNCTIONAL_COMMON_STATISTIC_NAMES_H_
#define FUNCTIONAL_COMMON_STATISTIC_NAMES_H_

#include <optional>
#include <string_view>

#include "oneflow/user/kernels/statistics/statistic.h"

namespace oneflow::functional {

// Returns the statistic of a name such as "sum" or "nanmax", if there is a kernel for it.
inline std::optional<kernels::Statistic> StatisticNamed(std::string_view name,
                                                        double correction = 0) {
  using kernels::Statistic;
  constexpr struct {
    std::string_view plain;
    std::string_view skipping;
    Statistic::Kind kind;
  } kNames[] = {{"count", "count", Statistic::kCount},    {"sum", "nansum", Statistic::kSum},
                {"mean", "nanmean", Statistic::kMean},    {"var", "nanvar", Statistic::kVariance},
                {"std", "nanstd", Statistic::kDeviation}, {"amax", "nanmax", Statistic::kMax},
                {"amin", "nanmin", Statistic::kMin},      {"prod", "nanprod", Statistic::kProduct}};
  for (const auto& [plain, skipping, kind] : kNames) {
    if (name == plain || name == skipping) return Statistic{kind, name == skipping, correction};
  }
  if (name == "logsumexp") return Statistic{Statistic::kLogSumExp, false};
  return std::nullopt;
}

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_STATISTIC_NAMES_H_
