// Loads shared libraries at first use, so that a program that never needs one can run without it.
#ifndef ONEFLOW_CORE_COMMON_SHARED_LIBRARY_H_
#define ONEFLOW_CORE_COMMON_SHARED_LIBRARY_H_

#include <atomic>
#include <memory>
#include <string>
#include <utility>

#include "oneflow/core/common/maybe.h"

namespace oneflow {

// A handle from dlopen. The library stays loaded until the process ends.
class SharedLibrary {
 public:
  // Looks for the file `name` among the libraries that are already loaded, then in the host
  // language's installed packages, and then on the system's library path. `load`, if given, is
  // called in place of dlopen to load it.
  static Maybe<SharedLibrary> Open(const std::string& name,
                                   void* (*load)(const char* file, int flags) = nullptr);

  template <typename Function>
  Maybe<void> Bind(const std::string& symbol, Function*& function) const {
    function = reinterpret_cast<Function*>(JUST(Find(symbol)));
    return Ok();
  }

 private:
  explicit SharedLibrary(void* handle) : handle_(handle) {}
  Maybe<void*> Find(const std::string& symbol) const;

  void* handle_;
};

// Returns the table of functions from `Table::Load()`, cached after the first success. It takes no
// lock, because loading may run Python code, and a lock could then deadlock with the GIL.
template <typename Table>
Maybe<const Table*> LoadOnce() {
  static std::atomic<const Table*> kept{nullptr};
  if (const Table* const table = kept.load(std::memory_order_acquire)) return table;
  auto loaded = std::make_unique<const Table>(JUST(Table::Load()));
  const Table* earlier = nullptr;
  return kept.compare_exchange_strong(earlier, loaded.get()) ? loaded.release() : earlier;
}

}  // namespace oneflow

#endif  // ONEFLOW_CORE_COMMON_SHARED_LIBRARY_H_
