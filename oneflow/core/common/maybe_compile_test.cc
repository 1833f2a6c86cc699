// With DROP defined, this must fail to compile.

#include "oneflow/core/common/maybe.h"

oneflow::Maybe<int> Answer();

oneflow::Maybe<void> Ask() {
#ifdef DROP
  Answer();
#else
  JUST(Answer());
#endif
  return oneflow::Ok();
}
