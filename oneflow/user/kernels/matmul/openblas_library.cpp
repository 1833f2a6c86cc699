#include "oneflow/user/kernels/matmul/openblas_library.h"

#include <dlfcn.h>
#include <pthread.h>

#include <atomic>
#include <cstdlib>
#include <optional>
#include <vector>

#include "oneflow/core/device/cpu/allocator.h"

namespace oneflow::kernels::detail {
namespace {

// The address space for the library and its first two buffers, of 32 MiB each.
constexpr int64_t kBytesToLoad = 100 << 20;
// The address space for one more caller: a buffer, and a new thread's stack and malloc arena.
constexpr int64_t kBytesPerCaller = 112 << 20;

// Calls hold it for reading. A fork, the exit, and a call that must run alone hold it for writing.
pthread_rwlock_t in_blas = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
std::atomic<int> admitted_threads{0};

// Call it after the load, so that these handlers run before those of OpenBLAS.
void HoldBackForksAndExit() {
  static std::atomic_flag is_done;
  if (is_done.test_and_set()) return;
  pthread_atfork([] { pthread_rwlock_wrlock(&in_blas); }, [] { pthread_rwlock_unlock(&in_blas); },
                 [] {
                   in_blas = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
                   admitted_threads = 0;
                 });
  // OpenBLAS unmaps its buffers at exit, so daemon threads must stay out of it from then on.
  std::atexit([] { pthread_rwlock_wrlock(&in_blas); });
}

// As it loads, OpenBLAS starts as many threads as this variable says, each with a buffer.
void* LoadWithoutThreads(const char* file, int flags) {
  constexpr const char* kVariable = "OPENBLAS_NUM_THREADS";
  const char* const value = std::getenv(kVariable);
  const std::optional<std::string> before = value != nullptr ? std::optional(value) : std::nullopt;
  setenv(kVariable, "1", /*replace=*/1);
  void* const handle = dlopen(file, flags);
  if (before.has_value()) {
    setenv(kVariable, before->c_str(), /*replace=*/1);
  } else {
    unsetenv(kVariable);
  }
  return handle;
}

// Makes OpenBLAS map one caller's buffer now, while there is room. A smaller product needs none.
void MapFirstBuffer(const Routines<float>& blas) {
  constexpr int kEdge = 128;
  const std::vector<float> zeros(size_t{kEdge} * kEdge);
  std::vector<float> product(zeros.size());
  const BlasAdmission admission(1);
  const BlasAdmission::Lock lock(admission);
  blas.gemm(kRowMajor, kAsItIs, kAsItIs, kEdge, kEdge, kEdge, 1, zeros.data(), kEdge, zeros.data(),
            kEdge, 0, product.data(), kEdge);
}

}  // namespace

Maybe<OpenBlas> OpenBlas::Load() {
  CHECK_OR_RETURN(cpu::CanMap(kBytesToLoad))
      << Error::OutOfMemoryError() << "out of host memory: the first matrix product needs "
      << kBytesToLoad << " bytes of address space, to load OpenBLAS";
  OpenBlas blas{};
  Maybe<SharedLibrary> opened = SharedLibrary::Open("libscipy_openblas.so", LoadWithoutThreads);
  if (!opened.IsOk() && opened.error().kind() != ErrorKind::kRuntime)
    return std::move(opened).error();
  // The system's library may be NumPy's too, so its threads are left as they are.
  blas.has_own_threads = !opened.IsOk();
  if (blas.has_own_threads) opened = SharedLibrary::Open("libopenblas.so.0");
  const SharedLibrary library =
      JUST_MSG(std::move(opened),
               "matrix products need OpenBLAS, which `pip install scipy-openblas32` provides");
  const std::string prefix = blas.has_own_threads ? "cblas_" : "scipy_cblas_";
  JUST(blas.Routines<float>::Bind(library, prefix + "s"));
  JUST(blas.Routines<double>::Bind(library, prefix + "d"));
  JUST(blas.Routines<Complex<float>>::Bind(library, prefix + "c"));
  JUST(blas.Routines<Complex<double>>::Bind(library, prefix + "z"));
  if (!blas.has_own_threads) {
    void (*set_threads)(int) = nullptr;
    JUST(library.Bind("scipy_openblas_set_num_threads", set_threads));
    set_threads(1);
  }
  blas.library = library;
  HoldBackForksAndExit();
  MapFirstBuffer(blas);
  return blas;
}

BlasAdmission::BlasAdmission(int wanted_threads) : wanted_threads_(wanted_threads) {
  const int others = admitted_threads.fetch_add(wanted_threads) + wanted_threads - 1;
  is_alone_ = others > 0 && cpu::IsAddressSpaceLimited() && !cpu::CanMap(others * kBytesPerCaller);
}

BlasAdmission::~BlasAdmission() { admitted_threads -= wanted_threads_; }

BlasAdmission::Lock::Lock(const BlasAdmission& admission) {
  (admission.is_alone_ ? pthread_rwlock_wrlock : pthread_rwlock_rdlock)(&in_blas);
}

BlasAdmission::Lock::~Lock() { pthread_rwlock_unlock(&in_blas); }

}  // namespace oneflow::kernels::detail
