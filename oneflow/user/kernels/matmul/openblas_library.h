// Loads OpenBLAS, and keeps it from ending the process: it exits if it cannot map a buffer, and a
// call that is running during a fork or at exit hangs the child or crashes.
#ifndef ONEFLOW_USER_KERNELS_MATMUL_OPENBLAS_LIBRARY_H_
#define ONEFLOW_USER_KERNELS_MATMUL_OPENBLAS_LIBRARY_H_

#include <optional>

#include "oneflow/core/common/element.h"
#include "oneflow/core/common/shared_library.h"

namespace oneflow::kernels::detail {

// CBLAS's constants.
inline constexpr int kRowMajor = 101;
inline constexpr int kAsItIs = 111;
inline constexpr int kTransposed = 112;

template <typename T>
struct Routines {
  using Factor = std::conditional_t<ComplexElement<T>, const T*, T>;

  Maybe<void> Bind(const SharedLibrary& library, const std::string& prefix) {
    JUST(library.Bind(prefix + "gemm", gemm));
    return library.Bind(prefix + "gemv", gemv);
  }

  void (*gemm)(int order, int form_a, int form_b, int m, int n, int k, Factor alpha, const T* a,
               int lda, const T* b, int ldb, Factor beta, T* c, int ldc);
  void (*gemv)(int order, int form, int rows, int columns, Factor alpha, const T* a, int lda,
               const T* x, int incx, Factor beta, T* y, int incy);
};

struct OpenBlas : Routines<float>,
                  Routines<double>,
                  Routines<Complex<float>>,
                  Routines<Complex<double>> {
  // Call it through LoadOnce.
  static Maybe<OpenBlas> Load();

  bool has_own_threads;
  std::optional<SharedLibrary> library;
};

// Admits the threads of one op. OpenBLAS maps a buffer for each caller that finds the others in
// use.
class BlasAdmission {
 public:
  explicit BlasAdmission(int wanted_threads);
  BlasAdmission(const BlasAdmission&) = delete;
  ~BlasAdmission();

  // If there is no room for more buffers, the op gets one thread, and its calls run alone.
  int threads() const { return is_alone_ ? 1 : wanted_threads_; }

  // Hold one around each call of OpenBLAS, and never while waiting for the GIL.
  class Lock {
   public:
    explicit Lock(const BlasAdmission& admission);
    Lock(const Lock&) = delete;
    ~Lock();
  };

 private:
  int wanted_threads_;
  bool is_alone_;
};

}  // namespace oneflow::kernels::detail

#endif  // ONEFLOW_USER_KERNELS_MATMUL_OPENBLAS_LIBRARY_H_
