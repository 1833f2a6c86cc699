glob_sources(sources *.cpp)
glob_sources(cuda_sources "device/cuda/*.cpp;comm/transport/nccl/*.cpp")
list(REMOVE_ITEM sources ${cuda_sources})
list(FILTER cuda_sources EXCLUDE REGEX "runtime_absent")
if(NOT with_cuda)
  list(APPEND sources device/cuda/runtime_absent.cpp)
endif()

if(Gloo_FOUND)
  list(FILTER sources EXCLUDE REGEX "/gloo_absent.cpp$")
else()
  list(FILTER sources EXCLUDE REGEX "/gloo(_context)?.cpp$")
endif()

# Only one file gets the SIMD flags, so that builds for different targets share the rest in the cache.
list(FILTER sources EXCLUDE REGEX "/simd_target.cpp$")
add_library(oneflow_core_simd OBJECT device/cpu/simd_target.cpp)
target_link_libraries(oneflow_core_simd PRIVATE oneflow_options oneflow_simd)

add_library(oneflow_core OBJECT ${sources})
target_link_libraries(oneflow_core PRIVATE oneflow_options Threads::Threads ${CMAKE_DL_LIBS} $<TARGET_NAME_IF_EXISTS:gloo>)
compile_in_batches(oneflow_core 8 device/cuda/runtime_absent.cpp comm/call.cpp)
add_cuda_objects(oneflow_core_cuda ${cuda_sources})
set_property(SOURCE device/cuda/libraries.cpp PROPERTY COMPILE_DEFINITIONS ONEFLOW_CUDA_IS_EMULATED=${cuda_is_emulated})
