#include "oneflow/core/tensor/pending_access.h"

#include <pthread.h>

#include <algorithm>
#include <mutex>
#include <set>

namespace oneflow {

struct PendingAccess::Registry {
  std::mutex mutex;
  Entries entries;
  std::multiset<uintptr_t> sizes;  // The greatest bounds how far back an overlap can start.
  std::list<PendingAccess*> weakened;
};

std::atomic<int64_t> PendingAccess::count_{0};

PendingAccess::Registry& PendingAccess::TheRegistry() {
  static Registry* const registry = [] {
    // The work does not go on in a forked child.
    pthread_atfork([] { TheRegistry().mutex.lock(); }, [] { TheRegistry().mutex.unlock(); },
                   [] {
                     count_ = 0;
                     TheRegistry().mutex.unlock();
                   });
    return new Registry;
  }();
  return *registry;
}

PendingAccess::PendingAccess(const std::shared_ptr<BackgroundWork>& work,
                             absl::Span<const Tensor> read, absl::Span<const Tensor> written) {
  // Everything is allocated first, so that running out of memory registers nothing.
  Entries entries;
  std::multiset<uintptr_t> sizes;
  for (const bool is_written : {false, true}) {
    for (const Tensor& tensor : is_written ? written : read) {
      if (tensor.numel() == 0) continue;
      const Footprint footprint(tensor);
      entries.emplace(footprint.begin(), Entry{footprint, tensor.weak_storage(), is_written, work});
      sizes.insert(footprint.size());
      tensors_.push_back(tensor);
    }
  }
  entries_.reserve(entries.size());
  Registry& registry = TheRegistry();
  const std::lock_guard lock(registry.mutex);
  while (!entries.empty())
    entries_.push_back(registry.entries.insert(entries.extract(entries.begin())));
  registry.sizes.merge(sizes);
  ++count_;
}

PendingAccess::~PendingAccess() {
  Entries removed;  // Freeing the work may need the GIL, so it follows the unlock.
  Registry& registry = TheRegistry();
  const std::lock_guard lock(registry.mutex);
  for (const Entries::iterator entry : entries_) {
    registry.sizes.erase(registry.sizes.find(entry->second.footprint.size()));
    removed.insert(registry.entries.extract(entry));
  }
  if (node_.empty()) registry.weakened.erase(place_);
  --count_;
}

std::vector<Tensor> PendingAccess::Weaken() {
  Registry& registry = TheRegistry();
  const std::lock_guard lock(registry.mutex);
  registry.weakened.splice(registry.weakened.end(), node_);
  return std::move(tensors_);
}

// Each call looks at one in turn, so that an op's cost does not grow with their number.
void PendingAccess::ReleaseOneUnreachable() {
  std::shared_ptr<BackgroundWork> work;
  {
    Registry& registry = TheRegistry();
    const std::lock_guard lock(registry.mutex);
    std::list<PendingAccess*>& weakened = registry.weakened;
    if (weakened.empty()) return;
    const std::vector<Entries::iterator>& entries = weakened.front()->entries_;
    weakened.splice(weakened.end(), weakened, weakened.begin());
    const auto is_freed = [](Entries::iterator entry) { return entry->second.storage.expired(); };
    if (!entries.empty() && std::ranges::all_of(entries, is_freed)) work = entries[0]->second.work;
  }
  if (work != nullptr) work->Release();
}

std::vector<std::shared_ptr<BackgroundWork>> PendingAccess::FindConflicts(const Tensor& tensor,
                                                                          bool includes_readers) {
  std::vector<std::shared_ptr<BackgroundWork>> conflicts;
  if (!AnyExists() || tensor.numel() == 0) return conflicts;
  ReleaseOneUnreachable();
  const Footprint footprint(tensor);
  Registry& registry = TheRegistry();
  const std::lock_guard lock(registry.mutex);
  if (registry.sizes.empty()) return conflicts;
  const uintptr_t begin = footprint.begin();
  for (auto each = registry.entries.lower_bound(begin - std::min(begin, *registry.sizes.rbegin()));
       each != registry.entries.end() && each->first < begin + footprint.size(); ++each) {
    const Entry& entry = each->second;
    if ((entry.is_written || includes_readers) && !entry.storage.expired() &&
        entry.footprint.MayOverlap(footprint))
      conflicts.push_back(entry.work);
  }
  return conflicts;
}

Maybe<void> PendingAccess::Await(const Tensor& tensor, bool includes_readers) {
  for (const std::shared_ptr<BackgroundWork>& work : FindConflicts(tensor, includes_readers))
    JUST(work->Wait());
  return Ok();
}

}  // namespace oneflow
