glob_sources(sources *.cpp)
glob_sources(cuda_sources *.cu)
glob_sources(reduction_sources "reduce/cuda/*.cpp;reduce/cuda/*.cu;softmax/rows.cu")
list(REMOVE_ITEM sources ${reduction_sources})
list(REMOVE_ITEM cuda_sources ${reduction_sources})

register_reducers(sources reduction_sources)
register_elementwise_ops(sources cuda_sources)

add_library(oneflow_kernels OBJECT ${sources})
target_link_libraries(oneflow_kernels PRIVATE oneflow_options oneflow_simd)
# The sanitizers' builds leave everything else unoptimized, which compiles in half the time.
if(ONEFLOW_SANITIZE)
  target_compile_options(oneflow_kernels PRIVATE -O1)
endif()
add_cuda_objects(oneflow_kernels_cuda ${cuda_sources})
add_cuda_objects(oneflow_reductions_cuda ${reduction_sources})
# They are tuned for sm_90. The other objects are the dev build's, which the compiler cache has.
if(ONEFLOW_CUDA STREQUAL "PTX")
  set_target_properties(oneflow_reductions_cuda PROPERTIES CUDA_ARCHITECTURES 90)
endif()
