#include "oneflow/core/global/lineage.h"

#include <unordered_set>

#include "oneflow/core/common/host_language.h"

namespace oneflow::global {
namespace {

// More links would locate an older cause of a mismatch, and take 48 bytes each.
constexpr size_t kRememberedLinks = 4096;

struct RecentLinks {
  void Add(const Lineage& child, const Lineage& parent) {
    ring[count++ % kRememberedLinks] = {child, parent};
  }

  std::vector<LineageLink> ring = std::vector<LineageLink>(kRememberedLinks);
  size_t count = 0;
};

RecentLinks& ThisThreadsLinks() {
  thread_local RecentLinks links;
  return links;
}

}  // namespace

Lineage Lineage::Derive(const char* op, Fingerprint arguments, absl::Span<const Lineage> parents) {
  for (const Lineage& parent : parents) arguments.Mix(parent.fingerprint);
  const HostLanguage& host = Host();
  const char* const called = host.running_op();
  const Lineage step{arguments.value() | 1, called != nullptr ? called : op, host.calling_site()};
  RecentLinks& links = ThisThreadsLinks();
  const size_t before = links.count;
  for (const Lineage& parent : parents) {
    if (parent) links.Add(step, parent);
  }
  if (links.count == before) links.Add(step, {});
  return step;
}

std::vector<LineageLink> TraceBack(const Lineage& last) {
  const RecentLinks& recent = ThisThreadsLinks();
  std::vector<LineageLink> links;
  std::unordered_set<uint64_t> ancestors = {last.fingerprint};
  for (size_t age = 1; age <= std::min(recent.count, kRememberedLinks); ++age) {
    const LineageLink& link = recent.ring[(recent.count - age) % kRememberedLinks];
    if (!ancestors.contains(link.child.fingerprint)) continue;
    ancestors.insert(link.parent.fingerprint);
    links.push_back(link);
  }
  return links;
}

}  // namespace oneflow::global
