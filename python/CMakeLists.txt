find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -c "import pybind11; print(pybind11.get_include(), end='')"
  OUTPUT_VARIABLE pybind11_headers ERROR_QUIET)
if(NOT pybind11_headers)
  message(FATAL_ERROR "pybind11 is missing: ${Python_EXECUTABLE} -m pip install pybind11")
endif()

glob_sources(sources binding/*.cpp)
Python_add_library(oneflow_python MODULE WITH_SOABI ${sources} ${GENERATED_BINDINGS})
target_link_libraries(oneflow_python PRIVATE oneflow ${CMAKE_DL_LIBS})
# Only the files that use it get its folder. That differs from one pip build to the next, and would
# keep the others out of the compiler cache.
set_source_files_properties(binding/types/cuda_streams.cpp PROPERTIES COMPILE_OPTIONS "-isystem;${pybind11_headers}")
compile_in_batches(oneflow_python 8 binding/types/group_object.cpp binding/types/layout_objects.cpp binding/types/node_object.cpp)
add_dependencies(oneflow_python oneflow_codegen)
set_target_properties(oneflow_python PROPERTIES
  OUTPUT_NAME _C LIBRARY_OUTPUT_DIRECTORY ${PACKAGE_DIR} INSTALL_RPATH $ORIGIN)
# Extensions link to it by this name, which no file has: it is loaded by the time they are.
target_link_options(oneflow_python PRIVATE LINKER:-soname,liboneflow_python.so LINKER:-Bsymbolic)

# The package in the build tree links to its sources, so an edit to them needs no build.
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/oneflow oneflow/*.py oneflow/*.in oneflow/py.typed)
foreach(module IN LISTS modules)
  cmake_path(GET module PARENT_PATH folder)
  file(MAKE_DIRECTORY ${PACKAGE_DIR}/${folder})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/oneflow/${module} ${PACKAGE_DIR}/${module} SYMBOLIC)
endforeach()
file(CREATE_LINK ${GENERATED_DIR}/python/_C.pyi ${PACKAGE_DIR}/_C.pyi SYMBOLIC)
file(MAKE_DIRECTORY ${GENERATED_DIR}/python/_ops)
file(CREATE_LINK ${GENERATED_DIR}/python/_ops ${PACKAGE_DIR}/_ops SYMBOLIC)

install(TARGETS oneflow_python LIBRARY DESTINATION oneflow)
install(FILES ${GENERATED_DIR}/python/_C.pyi DESTINATION oneflow)
install(DIRECTORY ${GENERATED_DIR}/python/_ops DESTINATION oneflow PATTERN __pycache__ EXCLUDE)
