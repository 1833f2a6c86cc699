find_package(Boost 1.74 CONFIG COMPONENTS context)
if(NOT Boost_FOUND)
  message(FATAL_ERROR "The CUDA emulator needs Boost.Context: install libboost-context-dev.")
endif()

add_library(oneflow_emulator OBJECT cublas.cpp faults.cpp grid.cpp memory.cpp nccl.cpp runtime.cpp)
target_link_libraries(oneflow_emulator PRIVATE oneflow_options PUBLIC Boost::context)
target_include_directories(oneflow_emulator PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
