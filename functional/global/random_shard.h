// Lets a random factory such as randn make one rank's shard of a split tensor, with the values that
// the whole tensor would have there.
#ifndef FUNCTIONAL_GLOBAL_RANDOM_SHARD_H_
#define FUNCTIONAL_GLOBAL_RANDOM_SHARD_H_

#include "oneflow/core/device/generator.h"
#include "oneflow/core/global/layout.h"

namespace oneflow::global {

// While one exists, this thread's random ops draw that shard from `position`. They still advance
// their own generator.
class RandomShard {
 public:
  RandomShard(Generator::Position position, const Shape& whole, const Layout& layout);
  RandomShard(const RandomShard&) = delete;
  ~RandomShard();

  // Returns null if there is none.
  static const RandomShard* Current();

  Generator::Position position;
  // In row-major order, the shard is runs of `length` elements, `stride` apart, from `first` on.
  int64_t first = 0;
  int64_t length = 0;
  int64_t stride = 0;
};

}  // namespace oneflow::global

#endif  // FUNCTIONAL_GLOBAL_RANDOM_SHARD_H_
