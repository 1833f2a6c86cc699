cmake_minimum_required(VERSION 3.25)
project(my_ops LANGUAGES CXX)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

if(SKBUILD)
  # It is asked each time, since the environment may have changed.
  execute_process(COMMAND ${Python_EXECUTABLE} -P -m oneflow --cmake-dir
    OUTPUT_VARIABLE OneFlow_DIR OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endif()
find_package(OneFlow REQUIRED)
oneflow_enable_cuda()

oneflow_add_ops(my_ops
  YAML ops.yaml
  SOURCES src/ops.cpp src/finite.h src/finite.cu
  REDUCERS src/sum_squares-inl.h)

if(SKBUILD)
  oneflow_add_python_module(my_ops)
else()
  find_package(GTest REQUIRED)
  add_executable(ops_test src/ops_test.cpp)
  target_link_libraries(ops_test PRIVATE my_ops GTest::gmock_main)
  enable_testing()
  add_test(NAME ops COMMAND ops_test)
endif()
