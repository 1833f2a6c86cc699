// Tracks the memory that work in the background reads or writes, so that ops never race with it. An
// op's entry point awaits the writers of its operands, and Tensor::CheckWritable the readers too.
#ifndef ONEFLOW_CORE_TENSOR_PENDING_ACCESS_H_
#define ONEFLOW_CORE_TENSOR_PENDING_ACCESS_H_

#include <atomic>
#include <list>
#include <map>
#include <memory>
#include <vector>

#include "absl/types/span.h"
#include "oneflow/core/tensor/footprint.h"

namespace oneflow {

class BackgroundWork {
 public:
  virtual ~BackgroundWork() = default;
  // Returns once the caller may use the work's tensors, or with an error.
  virtual Maybe<void> Wait() = 0;
  // Destroys the work's PendingAccess.
  virtual void Release() = 0;
};

// Registers what `work` accesses, and keeps the tensors and the work alive, until it is destroyed.
class PendingAccess {
 public:
  PendingAccess(const std::shared_ptr<BackgroundWork>& work, absl::Span<const Tensor> read,
                absl::Span<const Tensor> written);
  PendingAccess(const PendingAccess&) = delete;
  ~PendingAccess();

  // For work that has failed. The tensors stay registered, so that their next user gets the error,
  // but the caller gets the handles that kept them alive. Once all are freed, the work is released.
  std::vector<Tensor> Weaken();

  // This is all that an op pays while nothing is pending.
  static bool AnyExists() { return count_.load(std::memory_order_acquire) > 0; }

  static bool HasWriter(const Tensor& tensor) { return !FindConflicts(tensor, false).empty(); }
  // Both wait for the work whose tensors may share memory with `tensor`, and return its error.
  static Maybe<void> AwaitWriters(const Tensor& tensor) { return Await(tensor, false); }
  static Maybe<void> AwaitAll(const Tensor& tensor) { return Await(tensor, true); }

 private:
  struct Entry {
    Footprint footprint;
    std::weak_ptr<Storage> storage;
    bool is_written;
    std::shared_ptr<BackgroundWork> work;
  };
  using Entries = std::multimap<uintptr_t, Entry>;  // By the lowest address of the tensor.
  struct Registry;

  static Registry& TheRegistry();
  static std::vector<std::shared_ptr<BackgroundWork>> FindConflicts(const Tensor& tensor,
                                                                    bool includes_readers);
  static void ReleaseOneUnreachable();
  static Maybe<void> Await(const Tensor& tensor, bool includes_readers);

  static std::atomic<int64_t> count_;
  std::vector<Entries::iterator> entries_;
  std::vector<Tensor> tensors_;
  // It is this object's node of the registry's list, until Weaken moves it there.
  std::list<PendingAccess*> node_{this};
  const std::list<PendingAccess*>::iterator place_ = node_.begin();
};

}  // namespace oneflow

#endif  // ONEFLOW_CORE_TENSOR_PENDING_ACCESS_H_
