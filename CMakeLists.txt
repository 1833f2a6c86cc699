cmake_minimum_required(VERSION 3.25)
file(STRINGS pyproject.toml version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(oneflow VERSION ${version} LANGUAGES CXX)

set(ONEFLOW_CUDA AUTO CACHE STRING "AUTO (if there is an nvcc), ON, OFF, or for tests EMULATED or PTX")
set(ONEFLOW_SANITIZE "" CACHE STRING "What to pass to -fsanitize=")
set(ONEFLOW_ONE_SIMD_TARGET OFF CACHE STRING
  "Build the kernels for one SIMD target, in a third of the time: ON for AVX2, or NATIVE for this CPU's best")
option(ONEFLOW_PYTHON "Build the Python module" ON)
option(ONEFLOW_UNITY_BUILD "Compile small files in batches, which is faster" ON)
option(ONEFLOW_TESTS "Build the C++ tests" OFF)
option(ONEFLOW_WERROR "Make warnings errors" OFF)

set(GENERATED_DIR ${PROJECT_BINARY_DIR}/generated)
# The build tree holds a package that can be imported as it is.
set(PACKAGE_DIR ${PROJECT_BINARY_DIR}/package/oneflow)

include(cmake/options.cmake)
include(cmake/package/architectures.cmake)
include(cmake/package/reducers.cmake)
include(cmake/dependencies.cmake)
include(cmake/cuda.cmake)
include(cmake/codegen.cmake)
include(cmake/kernel_registry.cmake)

# Each layer includes only from those above it here.
add_subdirectory(oneflow/core)
add_subdirectory(oneflow/user/kernels)
add_subdirectory(functional)

# All that is below Python is one library, so that its pools and state exist once in a process.
add_library(oneflow SHARED)
target_link_libraries(oneflow
  PUBLIC oneflow_options
  PRIVATE oneflow_core oneflow_core_simd oneflow_kernels oneflow_functional ${CUDA_OBJECT_LIBRARIES})
# PyTorch may have another CUDA runtime in the same process.
target_link_options(oneflow PRIVATE LINKER:--no-undefined LINKER:--exclude-libs,libcudart_static.a)
add_custom_command(TARGET oneflow PRE_LINK
  COMMAND Python::Interpreter -B -m functional.codegen.check_functors ${CMAKE_NM} ${GENERATED_DIR}/functors.json $<TARGET_OBJECTS:oneflow_functional>
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND_EXPAND_LISTS VERBATIM)
set_target_properties(oneflow PROPERTIES OUTPUT_NAME oneflow_functional LIBRARY_OUTPUT_DIRECTORY ${PACKAGE_DIR})

if(ONEFLOW_PYTHON)
  add_subdirectory(python)
endif()
include(cmake/package.cmake)
include(cmake/moved_headers.cmake)

if(ONEFLOW_TESTS)
  include(cmake/tests.cmake)
endif()
