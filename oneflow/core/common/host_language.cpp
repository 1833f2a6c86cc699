#include "oneflow/core/common/host_language.h"

namespace oneflow {

HostLanguage& Host() {
  static HostLanguage host;
  return host;
}

std::string CallingLine() {
  const StackFrame* const site = Host().calling_site();
  return site != nullptr ? absl::StrCat(site->file, ":", site->line) : "";
}

}  // namespace oneflow
