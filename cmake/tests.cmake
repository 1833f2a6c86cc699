# One GoogleTest program holds every *_test.cpp; each sits beside its subject.

set(INSTALL_GTEST OFF)
find_or_fetch(GTest libgmock-dev https://github.com/google/googletest.git v1.15.2)

file(GLOB_RECURSE tests CONFIGURE_DEPENDS oneflow/*_test.cpp functional/*_test.cpp)
if(ONEFLOW_CUDA STREQUAL "EMULATED")
  list(APPEND tests ci/emulator/emulator_test.cpp oneflow/core/device/cuda/kernel_test.cu)
  set_source_files_properties(oneflow/core/device/cuda/kernel_test.cu PROPERTIES LANGUAGE CXX)
endif()
add_executable(oneflow_tests ${tests})
target_link_libraries(oneflow_tests PRIVATE oneflow GTest::gmock_main)
target_compile_options(oneflow_tests PRIVATE -O0)
# With no Python to find OpenBLAS for them, matrix products look for it here.
set_target_properties(oneflow_tests PROPERTIES BUILD_RPATH ${Python_SITELIB}/scipy_openblas32/lib)
if(ONEFLOW_CUDA STREQUAL "EMULATED")
  target_include_directories(oneflow_tests PRIVATE ci/emulator)
endif()
compile_in_batches(oneflow_tests 8 functional/testing/allocation_failure_test.cpp ci/emulator/emulator_test.cpp)
add_dependencies(oneflow_tests oneflow_codegen)

# The core's tests alone, which build in a fraction of the time. The thread sanitizer runs these.
if(NOT with_cuda)
  list(FILTER tests INCLUDE REGEX "/oneflow/core/")
  add_executable(oneflow_core_tests EXCLUDE_FROM_ALL ${tests})
  target_link_libraries(oneflow_core_tests PRIVATE oneflow_core oneflow_core_simd oneflow_options GTest::gmock_main)
  target_compile_options(oneflow_core_tests PRIVATE -O0)
endif()

if(with_cuda AND NOT ONEFLOW_CUDA STREQUAL "EMULATED")
  find_program(CUOBJDUMP cuobjdump HINTS ${Python_SITELIB}/nvidia/cu13/bin ${CUDAToolkit_BIN_DIR} REQUIRED)
endif()
if(ONEFLOW_CUDA STREQUAL "PTX")
  # The emulator reads a library's PTX from the file beside it.
  add_custom_command(TARGET oneflow POST_BUILD
    COMMAND ${CUOBJDUMP} --dump-ptx $<TARGET_FILE:oneflow> > $<TARGET_FILE:oneflow>.ptx)
endif()

enable_testing()
add_test(NAME unit COMMAND oneflow_tests --gtest_brief)
add_test(NAME every_functor_has_a_test
  COMMAND Python::Interpreter -B -m ci.checks.functor_tests ${CMAKE_NM} $<TARGET_FILE:oneflow_tests>
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

if(with_cuda AND NOT ONEFLOW_CUDA STREQUAL "EMULATED")
  set(reductions "$<FILTER:$<TARGET_OBJECTS:oneflow_reductions_cuda>,INCLUDE,\\.cu\\.o$>")
  add_test(NAME every_kernel_has_device_code
    COMMAND Python::Interpreter ${PROJECT_SOURCE_DIR}/ci/checks/device_code.py
      $<TARGET_OBJECTS:oneflow_kernels_cuda> ${reductions}
    COMMAND_EXPAND_LISTS)
  add_test(NAME reduction_kernels_stay_in_registers
    COMMAND Python::Interpreter ${PROJECT_SOURCE_DIR}/ci/checks/kernel_resources.py ${CUOBJDUMP} ${reductions}
    COMMAND_EXPAND_LISTS)
endif()

# The same file must compile when it uses its Maybe, and must not when it drops it.
foreach(use keeps drops)
  add_library(${use}_a_maybe OBJECT EXCLUDE_FROM_ALL oneflow/core/common/maybe_compile_test.cc)
  target_link_libraries(${use}_a_maybe PRIVATE oneflow)
  add_test(NAME ${use}_a_maybe COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target ${use}_a_maybe)
endforeach()
target_compile_definitions(drops_a_maybe PRIVATE DROP)
target_compile_options(drops_a_maybe PRIVATE -Wno-error)
set_tests_properties(drops_a_maybe PROPERTIES PASS_REGULAR_EXPRESSION "error: ignoring return.*nodiscard")
