# oneflow_options: how all our code, and code that includes our headers, is compiled.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With relative paths, every checkout and build directory shares one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()

# Frames name files from the repository's root, however the compiler was told of them.
file(RELATIVE_PATH source_from_build ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR})
string(REGEX REPLACE "/$" "" source_from_build "${source_from_build}")
# Code that includes our headers gets these too.
set(public_flags
  -Werror=unused-result
  # The bits of a result must not depend on what the compiler chooses to fuse.
  -ffp-contract=off
  # We read neither errno nor the floating-point flags, and keeping them stops vectorization.
  -fno-math-errno -fno-trapping-math)
set(public_cuda_flags --expt-relaxed-constexpr --fmad=false)
set(host_flags -Wall -Wextra -Woverloaded-virtual ${public_flags}
  -fno-semantic-interposition -fvisibility-inlines-hidden -fmacro-prefix-map=${source_from_build}/=)
# A unity build includes files by their absolute paths. Only the C++ compiler needs this flag then.
# Inside nvcc's -Xcompiler it would keep other checkouts out of the compiler cache.
set(absolute_prefix_map -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
if(NOT CCACHE)
  list(APPEND host_flags ${absolute_prefix_map})
endif()
if(ONEFLOW_WERROR)
  list(APPEND host_flags -Werror)
endif()

add_library(oneflow_options INTERFACE)
target_include_directories(oneflow_options INTERFACE ${PROJECT_SOURCE_DIR} ${GENERATED_DIR})
target_compile_options(oneflow_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${host_flags};${absolute_prefix_map}>")
# With the older kind of search path, Python's own applies too. A conda environment then supplies its
# libstdc++, which the libraries imported after us may need.
target_link_options(oneflow_options INTERFACE LINKER:--disable-new-dtags)
if(ONEFLOW_SANITIZE)
  target_compile_options(oneflow_options INTERFACE -fsanitize=${ONEFLOW_SANITIZE} -fno-sanitize-recover=all)
  target_link_options(oneflow_options INTERFACE -fsanitize=${ONEFLOW_SANITIZE})
endif()

# The sources under the current directory that match `pattern`, without the tests.
function(glob_sources result pattern)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${pattern})
  list(FILTER sources EXCLUDE REGEX "_test\\.(cpp|cu)$")
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Compiles the target's sources in batches of `size` (a unity build). Most of our files are small, and
# spend most of their time on the same headers. Files in one batch must not define the same private
# name. The files that follow `size` are compiled alone.
function(compile_in_batches target size)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${ONEFLOW_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE ${size})
  if(ARGN)
    set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
endfunction()
