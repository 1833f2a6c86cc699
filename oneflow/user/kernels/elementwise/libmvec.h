// Gives an op the SIMD version of a math function, from glibc's libmvec.
//
// The symbols are those of the x86-64 vector function ABI, which compilers call when they vectorize
// a loop over std::log. glibc declares them only under -ffast-math, so they are declared here.
// SLEEF has a header, but is slower: see docs/internals/cpu-kernels.md.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_LIBMVEC_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_LIBMVEC_H_

#if defined(__x86_64__) && !defined(__CUDACC__)

namespace oneflow::kernels::ops {

using Floats4 = float __attribute__((vector_size(16)));
using Floats8 = float __attribute__((vector_size(32)));
using Floats16 = float __attribute__((vector_size(64)));
using Doubles2 = double __attribute__((vector_size(16)));
using Doubles4 = double __attribute__((vector_size(32)));
using Doubles8 = double __attribute__((vector_size(64)));

}  // namespace oneflow::kernels::ops

#define OF_LIBMVEC_OVERLOADS(PARAMETERS, symbol)                                                   \
  static constexpr bool kHasLibmvec = true;                                                        \
  static Floats4 Libmvec(PARAMETERS(Floats4)) __asm__("_ZGVbN4" symbol "f");                       \
  static Doubles2 Libmvec(PARAMETERS(Doubles2)) __asm__("_ZGVbN2" symbol);                         \
  [[gnu::target("avx2")]] static Floats8 Libmvec(PARAMETERS(Floats8)) __asm__("_ZGVdN8" symbol     \
                                                                              "f");                \
  [[gnu::target("avx2")]] static Doubles4 Libmvec(PARAMETERS(Doubles4)) __asm__("_ZGVdN4" symbol); \
  [[gnu::target("avx512f")]] static Floats16 Libmvec(PARAMETERS(Floats16)) __asm__(                \
      "_ZGVeN16" symbol "f");                                                                      \
  [[gnu::target("avx512f")]] static Doubles8 Libmvec(PARAMETERS(Doubles8)) __asm__(                \
      "_ZGVeN8" symbol);

#else

#define OF_LIBMVEC_OVERLOADS(PARAMETERS, symbol)

#endif

#define OF_ONE_PARAMETER(Type) Type
#define OF_TWO_PARAMETERS(Type) Type, Type

// Write one of these inside the op's struct. Without libmvec, the op runs an element at a time.
#define OF_LIBMVEC_UNARY(function) OF_LIBMVEC_OVERLOADS(OF_ONE_PARAMETER, "v_" #function)
#define OF_LIBMVEC_BINARY(function) OF_LIBMVEC_OVERLOADS(OF_TWO_PARAMETERS, "vv_" #function)

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_LIBMVEC_H_
