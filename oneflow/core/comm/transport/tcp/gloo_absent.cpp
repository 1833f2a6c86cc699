// This replaces gloo.cpp in a build without Gloo.
#include "oneflow/core/comm/transport/tcp/gloo.h"

namespace oneflow::comm {

Maybe<std::unique_ptr<Gloo>> Gloo::Connect(Call& /*call*/, const std::vector<int>& /*leaders*/) {
  RETURN_ERROR() << "these ranks share no memory, and this build of oneflow has no Gloo: install "
                    "libgloo-dev and build it again";
}

}  // namespace oneflow::comm
