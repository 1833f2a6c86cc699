// Times glibc's libmvec against SLEEF, on the SIMD math functions that our elementwise ops call.
//
//   c++ -std=c++20 -O2 -march=native benchmarks/native/vector_math.cpp -o vector_math
//   ./vector_math PATH/libsleef.so
//
// It uses the widest registers that -march allows, AVX2 or AVX-512, on data in the first-level
// cache. Of SLEEF's versions of a function (1 ULP and 3.5 ULP), it takes the faster.
#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <random>
#include <string>
#include <vector>

namespace {

#ifdef __AVX512F__
constexpr int kBytes = 64;
constexpr const char* kLibmvecPrefix = "_ZGVeN";
constexpr const char* kSleefSuffix = "avx512f";
#else
constexpr int kBytes = 32;
constexpr const char* kLibmvecPrefix = "_ZGVdN";
constexpr const char* kSleefSuffix = "avx2";
#endif

constexpr int kElements = 2048;
constexpr int kPasses = 200;
constexpr int kTrials = 25;

struct Case {
  std::string name;
  double low;
  double high;
};

// The best time for one element, in nanoseconds. It is infinite if the library lacks the symbol.
template <typename T>
double Time(void* library, const std::string& symbol, const Case& test) {
  using Vector [[gnu::vector_size(kBytes)]] = T;
  constexpr int kLanes = kBytes / sizeof(T);
  // A function of one argument ignores the second register.
  const auto function =
      reinterpret_cast<Vector (*)(Vector, Vector)>(dlsym(library, symbol.c_str()));
  if (function == nullptr) return INFINITY;
  static Vector x[kElements / kLanes];
  static Vector y[kElements / kLanes];
  std::mt19937 random(0);
  std::uniform_real_distribution<T> uniform(test.low, test.high);
  for (int i = 0; i < kElements; ++i) x[i / kLanes][i % kLanes] = uniform(random);
  double best = INFINITY;
  for (int trial = 0; trial < kTrials; ++trial) {
    const auto start = std::chrono::steady_clock::now();
    for (int pass = 0; pass < kPasses; ++pass) {
      for (int i = 0; i < kElements / kLanes; ++i) y[i] = function(x[i], x[i]);
      asm volatile("" : : "r"(y) : "memory");
    }
    const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    best = std::min(best, time.count() / kPasses / kElements);
  }
  return best;
}

// Returns SLEEF's time over libmvec's.
template <typename T>
double Compare(void* libmvec, void* sleef, const Case& test) {
  const bool is_float = sizeof(T) == 4;
  const std::string lanes = std::to_string(kBytes / sizeof(T));
  const std::string arity = test.name == "pow" ? "vv_" : "v_";
  const double ours =
      Time<T>(libmvec, kLibmvecPrefix + lanes + arity + test.name + (is_float ? "f" : ""), test);
  const std::string stem = "Sleef_" + test.name + (is_float ? "f" : "d") + lanes;
  const double theirs = std::min(Time<T>(sleef, stem + "_u10" + kSleefSuffix, test),
                                 Time<T>(sleef, stem + "_u35" + kSleefSuffix, test));
  std::printf("%-6s %s  libmvec %.3f ns  SLEEF %.3f ns  %.2fx\n", test.name.c_str(),
              is_float ? "float32" : "float64", ours, theirs, theirs / ours);
  return theirs / ours;
}

}  // namespace

int main(int count, char** arguments) {
  void* const libmvec = dlopen("libmvec.so.1", RTLD_NOW);
  void* const sleef = dlopen(count > 1 ? arguments[1] : "libsleef.so.3", RTLD_NOW);
  if (libmvec == nullptr || sleef == nullptr) {
    std::fprintf(stderr, "error: %s\n", dlerror());
    return 1;
  }
  const std::vector<Case> cases = {{"expm1", -4, 4},    {"log", 0.01, 100}, {"log1p", -0.5, 100},
                                   {"log2", 0.01, 100}, {"sin", -10, 10},   {"cos", -10, 10},
                                   {"tanh", -4, 4},     {"erf", -4, 4},     {"pow", 0.1, 4}};
  double log_sum = 0;
  for (const Case& test : cases) {
    log_sum += std::log(Compare<float>(libmvec, sleef, test));
    log_sum += std::log(Compare<double>(libmvec, sleef, test));
  }
  std::printf("SLEEF takes %.2fx as long, as a geometric mean\n",
              std::exp(log_sum / (2.0 * cases.size())));
}
