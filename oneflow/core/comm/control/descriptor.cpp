#include "oneflow/core/comm/control/descriptor.h"

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <map>
#include <vector>

#include "absl/strings/str_join.h"
#include "oneflow/core/comm/net/wire_format.h"
#include "oneflow/core/common/host_language.h"

namespace oneflow::comm {
namespace {

static_assert(std::has_unique_object_representations_v<Descriptor>, "padding would leak memory");

constexpr const char* kCollectiveNames[] = {
    "all_reduce", "reduce", "broadcast", "all_gather", "reduce_scatter", "all_to_all", "gather",
    "scatter",    "send",   "recv",      "barrier",    "new_group",      "to_global",  "global_op"};
constexpr const char* kReduceOpNames[] = {"sum", "prod", "max", "min", "avg"};
constexpr size_t kMaxShown = 8;

// Sets `value` to `other` if it is unset, and returns whether the two agree.
template <typename T>
bool Merge(T& value, T other) {
  if (value == Descriptor::kUnset) value = other;
  return other == Descriptor::kUnset || value == other;
}

Collective Paired(Collective collective) {
  return collective == Collective::kRecv ? Collective::kSend : collective;
}

std::string DescribeOp(ReduceOp op) {
  if (!IsExact(op)) return absl::StrCat("op='", kReduceOpNames[static_cast<int>(op)], "'");
  return DescribeOp(op == ReduceOp::kExactSum ? ReduceOp::kSum : ReduceOp::kAverage) +
         " under exact_reductions";
}

// Merges `call` into `merged`. Returns the name of the first thing that differs, or null.
const char* MergeCall(Descriptor& merged, const Descriptor& call) {
  if (Paired(merged.collective) != Paired(call.collective)) return "the collective";
  // A send and its receive each name the other's rank.
  const bool is_pair = Paired(call.collective) == Collective::kSend;
  if (!is_pair && !Merge(merged.root, call.root)) return "the root";
  if (!Merge(merged.reduce_op, call.reduce_op)) return "op";
  if (!Merge(merged.is_cuda, call.is_cuda)) return "the kind of device";
  if (!Merge(merged.dtype, call.dtype)) return "the dtype";
  const bool is_group = call.collective == Collective::kNewGroup;
  if (call.ndim != Descriptor::kUnset) {
    if (merged.ndim == Descriptor::kUnset) merged.SetShape(call.shape());
    if (merged.shape() != call.shape()) return is_group ? "the group's ranks" : "the shape";
  }
  if (merged.fingerprint != call.fingerprint)
    return is_group ? "the group's ranks" : is_pair ? "the tag or the group" : "the arguments";
  merged.balance += call.balance;
  merged.longest = std::max(merged.longest, call.longest);
  return nullptr;
}

constexpr const char* kMismatchStart = "the ranks disagree on ";
constexpr const char* kLineageSubject = "how a global tensor was made";

Error Mismatch(const char* subject, absl::Span<const Descriptor* const> calls,
               absl::Span<const int> ranks) {
  std::vector<std::string> texts;
  for (const Descriptor* const call : calls) texts.push_back(call->ToString());
  return Error(ErrorKind::kMismatch)
         << kMismatchStart << subject << ":" << ListByRank(texts, ranks);
}

}  // namespace

Maybe<ReduceOp> ParseReduceOp(std::string_view name) {
  const auto* const found = std::find(std::begin(kReduceOpNames), std::end(kReduceOpNames), name);
  CHECK_OR_RETURN(found != std::end(kReduceOpNames))
      << Error::ValueError() << "op must be one of " << absl::StrJoin(kReduceOpNames, ", ")
      << ", but got '" << name << "'";
  return static_cast<ReduceOp>(found - kReduceOpNames);
}

Descriptor Descriptor::Of(Collective collective) {
  Descriptor descriptor{collective};
  const StackFrame* const site = Host().calling_site();
  if (site == nullptr) return descriptor;
  // A long path is truncated at its start, because the end is more informative.
  constexpr size_t kRoomForFile = sizeof(descriptor.line) - sizeof(":-2147483648");
  const std::string_view file = site->file;
  char* end = descriptor.line + file.copy(descriptor.line, kRoomForFile,
                                          file.size() - std::min(file.size(), kRoomForFile));
  *end++ = ':';
  std::to_chars(end, std::end(descriptor.line) - 1, site->line);
  return descriptor;
}

std::optional<Descriptor> Descriptor::FromBytes(std::string_view bytes) {
  Descriptor call{};
  Decoder decoder(bytes);
  const std::string_view numbers = decoder.ReadText();
  numbers.copy(reinterpret_cast<char*>(&call), offsetof(Descriptor, line));
  decoder.ReadText().copy(call.line, sizeof(call.line));
  if (!decoder.ok() || numbers.size() < offsetof(Descriptor, sizes)) return std::nullopt;
  const auto is_within = [](int value, int64_t count) { return kUnset <= value && value < count; };
  const bool is_valid =
      call.collective <= Collective::kGlobalOp && is_within(call.dtype, std::ssize(kAllDTypes)) &&
      is_within(call.is_cuda, 2) &&
      is_within(call.reduce_op, static_cast<int>(ReduceOp::kExactAverage) + 1) &&
      is_within(call.ndim, kMaxDims + 1) && call.longest >= 0 && std::end(call.line)[-1] == '\0';
  return is_valid ? std::optional(call) : std::nullopt;
}

std::string Descriptor::ToBytes() const {
  const size_t used = offsetof(Descriptor, sizes) + std::max(ndim, 0) * sizeof(sizes[0]);
  return Encode(std::string_view(reinterpret_cast<const char*>(this), used), line);
}

void Descriptor::SetShape(Int64List values) {
  ndim = static_cast<int32_t>(std::min<size_t>(values.size(), kMaxDims));
  std::copy_n(values.begin(), ndim, sizes);
}

std::string Descriptor::ToString() const {
  std::vector<std::string> parts;
  std::string tensor = dtype != kUnset ? std::string(Name(static_cast<DType>(dtype))) : "";
  if (ndim != kUnset) tensor += oneflow::ToString(shape());
  if (is_cuda != kUnset)
    absl::StrAppend(&tensor, tensor.empty() ? "" : " ", "on ", is_cuda != 0 ? "cuda" : "cpu");
  if (collective == Collective::kAllToAll)
    tensor += absl::StrCat(", pieces of up to ", longest, " elements");
  if (!tensor.empty()) parts.push_back(tensor);
  const bool names_source = collective == Collective::kBroadcast ||
                            collective == Collective::kScatter || collective == Collective::kRecv;
  if (root != kUnset) parts.push_back(absl::StrCat(names_source ? "src=" : "dst=", root));
  if (reduce_op != kUnset) parts.push_back(DescribeOp(static_cast<ReduceOp>(reduce_op)));
  return absl::StrCat(kCollectiveNames[static_cast<int>(collective)], "(",
                      absl::StrJoin(parts, ", "), ")", line[0] != '\0' ? " at " : "", line);
}

uint64_t MixInto(uint64_t hash, Int64List values) {
  // The finalizer of Steele, Lea and Flood's SplitMix64.
  const auto mix = [&hash](uint64_t value) {
    hash += value + 0x9E3779B97F4A7C15;
    hash = (hash ^ (hash >> 30)) * 0xBF58476D1CE4E5B9;
    hash = (hash ^ (hash >> 27)) * 0x94D049BB133111EB;
    hash ^= hash >> 31;
  };
  mix(values.size());
  for (const int64_t value : values) mix(value);
  return hash;
}

Maybe<Descriptor> Reconcile(absl::Span<const Descriptor* const> calls,
                            absl::Span<const int> ranks) {
  const auto [least, most] = std::ranges::minmax(calls, {}, &Descriptor::lineage);
  if (least->lineage != 0 && least->lineage != most->lineage)
    return Mismatch(kLineageSubject, calls, ranks);
  Descriptor merged{calls[0]->collective};
  merged.fingerprint = calls[0]->fingerprint;
  for (const Descriptor* const call : calls) {
    if (const char* const subject = MergeCall(merged, *call))
      return Mismatch(subject, calls, ranks);
  }
  if (merged.balance != 0)
    return Mismatch("the shape of a piece that one sends and another expects", calls, ranks);
  return merged;
}

std::optional<Descriptor> MergeSome(absl::Span<const Descriptor> calls) {
  Descriptor merged{calls[0].collective};
  merged.fingerprint = calls[0].fingerprint;
  merged.lineage = calls[0].lineage;
  for (const Descriptor& call : calls) {
    if (call.lineage != merged.lineage || MergeCall(merged, call) != nullptr) return std::nullopt;
  }
  return merged;
}

bool IsLineageMismatch(const Error& error) {
  return error.kind() == ErrorKind::kMismatch &&
         error.message().starts_with(absl::StrCat(kMismatchStart, kLineageSubject));
}

// If there are too many different texts to list, the rarest come first, because they are the most
// likely to be the mistake.
std::string ListByRank(absl::Span<const std::string> texts, absl::Span<const int> ranks) {
  std::map<std::string, std::vector<int>> callers;
  for (size_t i = 0; i < texts.size(); ++i) callers[texts[i]].push_back(ranks[i]);
  std::vector<std::pair<std::string, std::vector<int>>> kinds(callers.begin(), callers.end());
  const auto order = [&](const auto& kind) {
    return std::pair(kinds.size() > kMaxShown ? kind.second.size() : 0, kind.second.front());
  };
  std::sort(kinds.begin(), kinds.end(),
            [&](const auto& a, const auto& b) { return order(a) < order(b); });
  std::string text;
  for (size_t i = 0; i < std::min(kinds.size(), kMaxShown); ++i)
    absl::StrAppend(&text, "\n  ", NameRanks(kinds[i].second), ": ", kinds[i].first);
  if (kinds.size() > kMaxShown)
    absl::StrAppend(&text, "\n  and ", kinds.size() - kMaxShown, " other calls");
  return text;
}

std::string NameRanks(absl::Span<const int> ranks) {
  return absl::StrCat(
      ranks.size() == 1 ? "rank " : "ranks ", absl::StrJoin(ranks.subspan(0, kMaxShown), ", "),
      ranks.size() > kMaxShown ? absl::StrCat(" and ", ranks.size() - kMaxShown, " more") : "");
}

}  // namespace oneflow::comm
