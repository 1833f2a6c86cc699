#include "functional/global/random_shard.h"

#include "functional/global/exchange.h"

namespace oneflow::global {
namespace {

thread_local const RandomShard* current_random_shard = nullptr;

}  // namespace

RandomShard::RandomShard(Generator::Position position, const Shape& whole, const Layout& layout)
    : position(position) {
  current_random_shard = this;
  const comm::Group group = layout.placement.group();
  if (group.index() < 0 || std::ranges::count(whole, 0) > 0) return;
  const Range range = Range::Of(whole, layout.sbp, group.size(), group.index());
  int64_t inner = 1;
  for (size_t d = range.dim + 1; d < whole.size(); ++d) inner *= whole[d];
  first = range.start * inner;
  length = range.length * inner;
  stride = whole[range.dim] * inner;
}

RandomShard::~RandomShard() { current_random_shard = nullptr; }

const RandomShard* RandomShard::Current() { return current_random_shard; }

}  // namespace oneflow::global
