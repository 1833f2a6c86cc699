#include "functional/global/checked_call.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "functional/global/metadata_exchange.h"

namespace oneflow::global {
namespace {

// All the members together send at most this many steps, to explain a mismatch.
constexpr size_t kMaxTracedSteps = 1 << 16;

thread_local uint64_t last_call_number = 0;

using Fingerprints = std::unordered_set<uint64_t>;

Maybe<Fingerprints> StepsOfAllMembers(comm::Group group, const std::vector<LineageLink>& links) {
  Fingerprints own;
  for (const auto& [child, parent] : links) own.insert({child.fingerprint, parent.fingerprint});
  std::string message;
  for (const uint64_t step : own) comm::AppendField(message, step);
  std::unordered_map<uint64_t, int> holders;
  for (const std::string& each :
       JUST(AllGatherMessages(group, comm::Collective::kGlobalOp, {}, message))) {
    for (comm::Decoder decoder(each); decoder.HasMore();) ++holders[decoder.Read<uint64_t>()];
  }
  std::erase_if(own, [&](uint64_t step) { return holders[step] < group.size(); });
  return own;
}

// Returns the oldest step on the way to `last` that not all the members have made.
Lineage FindParting(const Lineage& last, const std::vector<LineageLink>& links,
                    const Fingerprints& shared) {
  std::unordered_map<uint64_t, Lineage> unexplored;
  Fingerprints own = {last.fingerprint};
  Lineage oldest = last;
  for (const auto& [child, parent] : links) {
    if (!own.contains(child.fingerprint)) continue;
    oldest = child;
    unexplored.erase(child.fingerprint);
    if (parent && !shared.contains(parent.fingerprint) && own.insert(parent.fingerprint).second)
      unexplored[parent.fingerprint] = parent;
  }
  // A step whose own links have been forgotten is older than any that is remembered.
  return unexplored.empty() ? oldest : unexplored.begin()->second;
}

std::string DescribeStep(const Lineage& step, const Layout* target = nullptr) {
  std::string text = step.op;
  if (target != nullptr)
    absl::StrAppend(&text, "(", detail::ToText(target->placement), ", ",
                    detail::ToText(target->sbp), ")");
  return step.site != nullptr ? absl::StrCat(text, " at ", step.site->file, ":", step.site->line)
                              : text;
}

Maybe<void> ExplainParting(comm::Group group, const Purpose& purpose) {
  std::vector<LineageLink> links = TraceBack(purpose.step);
  links.resize(std::min(links.size(), std::max<size_t>(kMaxTracedSteps / group.size(), 1)));
  const Lineage parting = FindParting(purpose.step, links, JUST(StepsOfAllMembers(group, links)));
  std::string line = DescribeStep(purpose.step, purpose.target);
  if (parting.fingerprint != purpose.step.fingerprint)
    line = absl::StrCat(DescribeStep(parting), ", and is now in ", line);
  const std::vector<std::string> lines =
      JUST(AllGatherMessages(group, comm::Collective::kGlobalOp, {}, line));
  RETURN_ERROR() << Error(ErrorKind::kMismatch)
                 << "the ranks have made or changed a global tensor in different ways: with "
                    "another op, operand or number, or with a step more or fewer. Each rank's "
                    "first step that not all of them made:"
                 << comm::ListByRank(lines, group.ranks());
}

}  // namespace

Maybe<void> RunCollective(comm::Group group, comm::Descriptor& descriptor, const Purpose& purpose,
                          absl::FunctionRef<Maybe<void>(comm::Call&)> body, Device device) {
  descriptor.lineage = purpose.step.fingerprint;
  const auto numbered = [&](comm::Call& call) {
    last_call_number = call.id().number;
    return body(call);
  };
  Maybe<void> outcome = comm::Call::Run(group, descriptor, numbered, device);
  return !outcome.IsOk() && comm::IsLineageMismatch(outcome.error())
             ? ExplainParting(group, purpose)
             : outcome;
}

Lineage UniqueStep(const char* op, const Lineage& parent) {
  Fingerprint fingerprint;
  fingerprint.Mix(last_call_number);
  return Lineage::Derive(op, fingerprint, {parent});
}

}  // namespace oneflow::global
