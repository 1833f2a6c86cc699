#include "oneflow/core/tensor/pending_access.h"

#include <pthread.h>

#include <mutex>
#include <set>

namespace oneflow {
namespace {

struct AddressRange {
  explicit AddressRange(const Tensor& tensor)
      : begin(reinterpret_cast<uintptr_t>(tensor.storage().begin())),
        end(reinterpret_cast<uintptr_t>(tensor.storage().end())) {
    if (tensor.is_global()) return;
    begin = reinterpret_cast<uintptr_t>(tensor.data());
    end = begin + SizeOf(tensor.dtype());
    for (int d = 0; d < tensor.ndim(); ++d) {
      const int64_t reach = (tensor.shape()[d] - 1) * tensor.strides()[d] * SizeOf(tensor.dtype());
      (reach < 0 ? begin : end) += reach;
    }
  }

  uintptr_t size() const { return end - begin; }

  uintptr_t begin;
  uintptr_t end;
};

}  // namespace

struct PendingAccess::Registry {
  std::mutex mutex;
  Entries entries;
  std::multiset<uintptr_t> sizes;  // The greatest bounds how far back an overlap can start.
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
      const AddressRange range(tensor);
      entries.emplace(range.begin, Entry{tensor, is_written, work});
      sizes.insert(range.size());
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
  Registry& registry = TheRegistry();
  for (const Entries::iterator entry : entries_) {
    Entries::node_type removed;  // Freeing a tensor may need the GIL, so it follows the unlock.
    const std::lock_guard lock(registry.mutex);
    registry.sizes.erase(registry.sizes.find(AddressRange(entry->second.tensor).size()));
    removed = registry.entries.extract(entry);
  }
  --count_;
}

Maybe<void> PendingAccess::Await(const Tensor& tensor, bool includes_readers) {
  if (!AnyExists() || tensor.numel() == 0) return Ok();
  const AddressRange range(tensor);
  std::vector<std::shared_ptr<BackgroundWork>> conflicts;
  {
    Registry& registry = TheRegistry();
    const std::lock_guard lock(registry.mutex);
    if (registry.sizes.empty()) return Ok();
    const uintptr_t first = range.begin - std::min(range.begin, *registry.sizes.rbegin());
    for (auto each = registry.entries.lower_bound(first);
         each != registry.entries.end() && each->first < range.end; ++each) {
      const Entry& entry = each->second;
      if ((entry.is_written || includes_readers) && entry.tensor.MayShareMemoryWith(tensor))
        conflicts.push_back(entry.work);
    }
  }
  for (const std::shared_ptr<BackgroundWork>& work : conflicts) JUST(work->Wait());
  return Ok();
}

}  // namespace oneflow
