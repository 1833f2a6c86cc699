#include "oneflow/user/kernels/reduce/exact/mode.h"

#include <cstdlib>
#include <optional>

#include "absl/strings/numbers.h"

namespace oneflow::kernels {
namespace {

thread_local std::optional<bool> exact_mode;

}  // namespace

Maybe<bool> IsExactMode() {
  if (exact_mode.has_value()) return *exact_mode;
  const char* const text = std::getenv("ONEFLOW_EXACT_REDUCTIONS");
  bool is_exact = false;
  CHECK_OR_RETURN(text == nullptr || *text == '\0' || absl::SimpleAtob(text, &is_exact))
      << Error::ValueError() << "ONEFLOW_EXACT_REDUCTIONS must be 0 or 1, but is '" << text << "'";
  return exact_mode.emplace(is_exact);
}

void SetExactMode(bool is_exact) { exact_mode = is_exact; }

}  // namespace oneflow::kernels
