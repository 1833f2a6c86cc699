#include "python/binding/errors/argument_errors.h"

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"

namespace oneflow::python {

std::string ArgumentHint(const Error& error, absl::Span<const std::string_view> given) {
  if (given.size() < 2) return "";
  std::vector<std::string> names;
  for (const std::string& name : error.parameters()) {
    if (!absl::c_linear_search(given, name)) continue;
    if (absl::c_linear_search(error.named_parameters(), name)) return "";
    names.push_back(name);
  }
  if (names.empty()) return "";
  return absl::StrCat(" (see argument", names.size() > 1 ? "s '" : " '",
                      absl::StrJoin(names, "' and '"), "')");
}

}  // namespace oneflow::python
