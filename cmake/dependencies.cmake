# Each library comes from the system if it is there, and otherwise from a pinned release.

include(FetchContent)

function(find_or_fetch name debian_package repository tag)
  find_package(${name} CONFIG QUIET GLOBAL)
  if(${name}_FOUND)
    return()
  endif()
  find_package(Git QUIET)
  execute_process(COMMAND ${GIT_EXECUTABLE} ls-remote --exit-code ${repository} ${tag}
    TIMEOUT 30 RESULT_VARIABLE unreachable OUTPUT_QUIET ERROR_QUIET)
  if(unreachable)
    message(FATAL_ERROR "${name} is not installed, and cannot be fetched from ${repository}. "
      "On Debian or Ubuntu: apt-get install ${debian_package}")
  endif()
  FetchContent_Declare(${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ON SYSTEM)
  FetchContent_MakeAvailable(${name})
  FetchContent_GetProperties(${name} SOURCE_DIR source_dir)
  set_property(DIRECTORY ${source_dir} PROPERTY EXCLUDE_FROM_ALL ON)
endfunction()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)

set(ABSL_PROPAGATE_CXX_STD ON)
find_or_fetch(absl libabsl-dev https://github.com/abseil/abseil-cpp.git 20240722.0)
target_link_libraries(oneflow_options INTERFACE absl::function_ref absl::inlined_vector absl::span absl::str_format absl::strings)

foreach(part CONTRIB EXAMPLES INSTALL TESTS)
  set(HWY_ENABLE_${part} OFF CACHE BOOL "")
endforeach()
find_or_fetch(hwy libhwy-dev https://github.com/google/highway.git 1.2.0)

# oneflow_simd: Highway, with three targets on x86 (SSSE3, AVX2, AVX-512) and NEON on Arm.
add_library(oneflow_simd INTERFACE)
target_link_libraries(oneflow_simd INTERFACE $<IF:$<TARGET_EXISTS:hwy::hwy>,hwy::hwy,hwy>)
set(simd_flags "")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(simd_flags -mssse3)
  set(simd_targets "HWY_SSSE3|HWY_AVX2|HWY_AVX3")
  if(ONEFLOW_ONE_SIMD_TARGET)
    set(cpu_flags " avx2")
    if(ONEFLOW_ONE_SIMD_TARGET STREQUAL "NATIVE")
      file(STRINGS /proc/cpuinfo cpu_flags REGEX "^flags" LIMIT_COUNT 1)
    endif()
    set(simd_targets "HWY_SSSE3")
    if(cpu_flags MATCHES " avx512bw")
      # Skylake's own tuning would keep plain loops to 256 bits, unlike in a full build.
      list(APPEND simd_flags -march=skylake-avx512 -mtune=generic -maes)
      set(simd_targets "HWY_AVX3")
    elseif(cpu_flags MATCHES " avx2")
      list(APPEND simd_flags -march=haswell -maes)
      set(simd_targets "HWY_AVX2")
    endif()
  endif()
else()
  # Highway compiles its NEON code with this extension, and GCC inlines that code only into functions
  # that have it too. We call none of its instructions.
  set(simd_flags -march=armv8-a+crypto)
  set(simd_targets "HWY_NEON")
endif()
set(simd_definitions "HWY_DISABLED_TARGETS=(~(${simd_targets}))")
target_compile_options(oneflow_simd INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${simd_flags}>")
target_compile_definitions(oneflow_simd INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${simd_definitions}>")
# Otherwise GCC moves an unrolled chain of additions behind all of its loads, and spills them.
target_compile_options(oneflow_simd INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-tree-ter>)

# glibc has all the vector functions that we use from 2.35 on.
include(CheckLibraryExists)
check_library_exists(mvec _ZGVbN4v_erff "" HAVE_LIBMVEC)
if(HAVE_LIBMVEC)
  target_link_libraries(oneflow_simd INTERFACE mvec)
  target_compile_definitions(oneflow_simd INTERFACE ONEFLOW_WITH_LIBMVEC)
endif()

# Gloo makes no releases to pin. Without it, CPU tensors move only among the ranks of one host.
find_package(Gloo CONFIG QUIET GLOBAL)
if(NOT Gloo_FOUND)
  message(WARNING "Building without Gloo. On Debian or Ubuntu: apt-get install libgloo-dev")
endif()
