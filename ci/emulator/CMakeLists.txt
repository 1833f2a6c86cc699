add_library(oneflow_emulator OBJECT allocation.cpp cublas.cpp faults.cpp memory.cpp nccl.cpp runtime.cpp streams.cpp)
target_link_libraries(oneflow_emulator PRIVATE oneflow_options)
target_include_directories(oneflow_emulator PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})

# Both builds list the interpreter, so that clang-tidy reads it.
glob_sources(interpreter ptx/*.cpp)
add_library(oneflow_ptx OBJECT EXCLUDE_FROM_ALL ${interpreter})
target_link_libraries(oneflow_ptx PRIVATE oneflow_options)
target_compile_options(oneflow_ptx PRIVATE -fno-strict-aliasing -frounding-math -Wno-missing-field-initializers)
if(ONEFLOW_CUDA STREQUAL "PTX")
  return()
endif()

find_package(Boost 1.74 CONFIG COMPONENTS context)
if(NOT Boost_FOUND)
  message(FATAL_ERROR "The CUDA emulator needs Boost.Context: install libboost-context-dev.")
endif()
target_sources(oneflow_emulator PRIVATE grid.cpp)
target_link_libraries(oneflow_emulator PUBLIC Boost::context)
