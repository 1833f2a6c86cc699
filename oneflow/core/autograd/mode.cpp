#include "oneflow/core/autograd/mode.h"

namespace oneflow::autograd {

Mode& ThreadMode() {
  thread_local Mode mode;
  return mode;
}

}  // namespace oneflow::autograd
