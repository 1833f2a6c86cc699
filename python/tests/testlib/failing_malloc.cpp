// Preloaded into a process, it fails one allocation of the calling thread. See failing_calls.py.
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

// NOLINTBEGIN(bugprone-reserved-identifier): the names are glibc's.
extern "C" {
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* memory, size_t size);
void __libc_free(void* memory);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace {

[[gnu::tls_model("initial-exec")]] thread_local int64_t countdown = -1;
[[gnu::tls_model("initial-exec")]] thread_local int64_t left = -1;
std::atomic<int64_t> live{0};

void* Counted(void* memory) {
  live += memory != nullptr ? 1 : 0;
  return memory;
}

}  // namespace

extern "C" {

void* malloc(size_t size) { return countdown-- == 0 ? nullptr : Counted(__libc_malloc(size)); }

void* calloc(size_t count, size_t size) {
  return countdown-- == 0 ? nullptr : Counted(__libc_calloc(count, size));
}

void* realloc(void* memory, size_t size) {
  if (memory == nullptr) return malloc(size);
  return countdown-- == 0 ? nullptr : __libc_realloc(memory, size);
}

void free(void* memory) {
  live -= memory != nullptr ? 1 : 0;
  __libc_free(memory);
}

int64_t LiveBlocks() { return live; }

// Returns `call(function, arguments, keywords)`, in which an allocation fails after `count` have
// succeeded.
void* CallFailing(int64_t count, void* (*call)(void*, void*, void*), void* function,
                  void* arguments, void* keywords) {
  countdown = count;
  void* const result = call(function, arguments, keywords);
  left = std::exchange(countdown, -1);
  return result;
}

int HasStruck() { return left < 0 ? 1 : 0; }
}
