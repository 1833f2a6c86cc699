glob_sources(sources *.cpp)
glob_sources(cuda_sources *.cu)

# Each header of reducers is a family, with a source file of its own for each device.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} reduce/reducers/*-inl.h)
list(FILTER headers EXCLUDE REGEX "/reducer-inl.h$")
foreach(header IN LISTS headers)
  oneflow_write_reducer_sources(${PROJECT_SOURCE_DIR} ${header} ${PROJECT_SOURCE_DIR} ${GENERATED_DIR} oneflow/user/kernels/reduce)
  list(PREPEND sources ${reducer_cpu_source})
  list(PREPEND cuda_sources ${reducer_cuda_source})
endforeach()

# So is each header of elementwise ops.
file(GLOB headers CONFIGURE_DEPENDS elementwise/ops/*.h)
foreach(header IN LISTS headers)
  cmake_path(GET header STEM family)
  string(TOUPPER ${family} FAMILY)
  set(stem ${GENERATED_DIR}/oneflow/user/kernels/elementwise/${family})
  configure_file(elementwise/family.cpp.in ${stem}.cpp @ONLY)
  configure_file(elementwise/family.cu.in ${stem}.cu @ONLY)
  list(PREPEND sources ${stem}.cpp)
  list(PREPEND cuda_sources ${stem}.cu)
endforeach()

add_library(oneflow_kernels OBJECT ${sources})
target_link_libraries(oneflow_kernels PRIVATE oneflow_options oneflow_simd)
add_cuda_objects(oneflow_kernels_cuda ${cuda_sources})
