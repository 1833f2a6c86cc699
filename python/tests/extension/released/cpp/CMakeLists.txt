cmake_minimum_required(VERSION 3.25)
project(reduce LANGUAGES CXX)

find_package(OneFlow REQUIRED)
add_executable(reduce reduce.cpp)
target_link_libraries(reduce PRIVATE OneFlow::functional)
