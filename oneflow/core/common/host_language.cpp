#include "oneflow/core/common/host_language.h"

namespace oneflow {

HostLanguage& Host() {
  static HostLanguage host;
  return host;
}

}  // namespace oneflow
