#include "oneflow/user/kernels/comm/across_hosts.h"

#include <cstring>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/user/kernels/comm/combiner.h"

namespace oneflow::kernels::detail {
namespace {

using comm::Call;
using comm::MultiHost;
using comm::Piece;

constexpr int64_t kSmallestPartBytes = 256;

// Packs a range of elements into `target`, even if they are contiguous.
void Pack(const Elements& source, int64_t first, int64_t count, std::byte* target) {
  if (count == 0) return;
  const std::byte* const packed = source.Read(first, count, target);
  if (packed != target) std::memcpy(target, packed, count * SizeOf(source.dtype()));
}

// Reduces the range [first, first + count) of each input over this host's members, and lays the
// results end to end in `totals`. Each member does an equal slice of every range.
Maybe<void> ReduceWithinHost(Call& call, MultiHost& hosts, const Combiner& combiner,
                             absl::Span<const Elements> inputs, int64_t first, int64_t count,
                             std::byte* totals) {
  const int own = hosts.local_index();
  const int64_t size = SizeOf(inputs[0].dtype());
  const int64_t slice = CeilDiv(count, hosts.local_size());
  const int64_t begin = std::min(own * slice, count);
  const int64_t end = std::min(begin + slice, count);
  for (int64_t i = 0; i < std::ssize(inputs); ++i) {
    std::byte* const offered = hosts.MemberBuffer(own) + i * count * size;
    Pack(inputs[i], first, begin, offered);
    Pack(inputs[i], first + end, count - end, offered + end * size);
  }
  JUST(hosts.LocalBarrier(call));
  absl::InlinedVector<Piece, 8> terms(hosts.local_size());
  const DType compute = combiner.compute_dtype();
  for (int64_t i = 0; i < std::ssize(inputs); ++i) {
    for (int local = 0; local < hosts.local_size(); ++local)
      terms[local].data = hosts.MemberBuffer(local) + (i * count + begin) * size;
    const Elements target(totals + (i * count + begin) * SizeOf(compute), compute, end - begin);
    JUST(combiner.Run(terms, own, inputs[i], first + begin, target, 0, end - begin));
  }
  return Ok();
}

}  // namespace

bool HasRoomForAllMembers(const MultiHost& hosts) {
  return int64_t{hosts.hosts()} * hosts.most_per_host() * kSmallestPartBytes <=
         MultiHost::kChunkBytes;
}

Maybe<void> ReduceAcrossHosts(Call& call, MultiHost& hosts, comm::ReduceOp op,
                              absl::Span<const Tensor> inputs, std::optional<int> wanted,
                              const Tensor& output) {
  const Combiner within_host =
      Combiner::WithinHost(output.dtype(), op, hosts.most_per_host() + hosts.hosts() - 1);
  const Combiner final = within_host.Final(call.size());
  const auto merge = [&](void* result, const void* a, const void* b, size_t count) {
    within_host.Merge(result, a, b, static_cast<int64_t>(count));
  };
  const std::vector<Elements> sources(inputs.begin(), inputs.end());
  const Elements target(output);
  const int64_t size = SizeOf(within_host.compute_dtype());
  const int64_t step =
      MultiHost::kChunkBytes / size / hosts.hosts() * hosts.hosts() / inputs.size();
  const bool may_be_in_place = hosts.local_size() == 1 && inputs.size() == 1 &&
                               wanted.has_value() && op != comm::ReduceOp::kAverage &&
                               within_host.compute_dtype() == output.dtype() &&
                               output.is_contiguous() && output.data() == inputs[0].data();
  for (int64_t first = 0; first < output.numel(); first += step) {
    const int64_t count = target.Available(first, step);
    const int64_t used = count * std::ssize(inputs);
    const int64_t padded = CeilDiv(used, hosts.hosts()) * hosts.hosts();
    if (may_be_in_place && padded == used) {
      JUST(hosts.AllReduce(call, {target.DenseFrom(first), used * size}, size, merge));
      continue;
    }
    std::byte* const totals = hosts.NextHostBuffer();
    if (hosts.local_index() == 0) std::memset(totals + used * size, 0, (padded - used) * size);
    JUST(ReduceWithinHost(call, hosts, within_host, sources, first, count, totals));
    JUST(hosts.AllReduce(call, {totals, padded * size}, size, merge));
    if (!wanted.has_value()) continue;
    const Piece total{totals + *wanted * count * size};
    JUST(final.Run({&total, 1}, -1, {}, 0, target, first, count));
  }
  return Ok();
}

Maybe<void> BroadcastAcrossHosts(Call& call, MultiHost& hosts, const Route& route) {
  int root = call.index();
  for (int member = 0; member < call.size(); ++member) {
    if (route.receives[member].has_value()) root = member;
  }
  const bool is_root = root == call.index();
  const Tensor& tensor = is_root ? *route.sends[root] : *route.receives[root];
  const Elements elements(tensor);
  const int64_t size = SizeOf(tensor.dtype());
  for (int64_t first = 0; first < tensor.numel(); first += MultiHost::kChunkBytes / size) {
    const int64_t count = elements.Available(first, MultiHost::kChunkBytes / size);
    std::byte* const chunk = hosts.local_size() == 1 && tensor.is_contiguous()
                                 ? elements.DenseFrom(first)
                                 : hosts.NextHostBuffer();
    if (is_root) Pack(elements, first, count, chunk);
    JUST(hosts.Broadcast(call, {chunk, count * size}, root));
    if (!is_root) elements.Write(first, count, chunk);
  }
  return Ok();
}

// Gloo needs an equal part from each host, so a host with fewer members sends unused bytes.
Maybe<void> AllGatherAcrossHosts(Call& call, MultiHost& hosts, const Route& route) {
  const Tensor& input = *route.sends[call.index()];
  const Elements source(input);
  const int64_t size = SizeOf(input.dtype());
  const int64_t places = int64_t{hosts.hosts()} * hosts.most_per_host();
  const int64_t step = MultiHost::kChunkBytes / size / places;
  for (int64_t first = 0; first < input.numel(); first += step) {
    const int64_t count = source.Available(first, step);
    std::byte* const chunk = hosts.NextHostBuffer();
    const auto place_of = [&](int member) {
      return chunk + (hosts.HostOf(member) * hosts.most_per_host() + hosts.LocalIndexOf(member)) *
                         count * size;
    };
    Pack(source, first, count, place_of(call.index()));
    JUST(hosts.AllGather(call, {chunk, places * count * size}));
    for (int member = 0; member < call.size(); ++member) {
      if (member != call.index())
        Elements(*route.receives[member]).Write(first, count, place_of(member));
    }
  }
  return Ok();
}

}  // namespace oneflow::kernels::detail
