find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -c "import pybind11; print(pybind11.get_include(), end='')"
  OUTPUT_VARIABLE pybind11_headers ERROR_QUIET)
if(NOT pybind11_headers)
  message(FATAL_ERROR "pybind11 is missing: ${Python_EXECUTABLE} -m pip install pybind11")
endif()

# The code that includes pybind11 is one batch, because those headers take seconds to compile. Only
# this target gets their path, which differs between pip builds and so defeats the compiler cache.
# pybind11 hides its own symbols. Ours must stay visible, because extensions link to them.
glob_sources(pybind_sources binding/pybind/*.cpp)
add_library(oneflow_pybind OBJECT ${pybind_sources})
target_include_directories(oneflow_pybind SYSTEM PRIVATE ${pybind11_headers})
target_link_libraries(oneflow_pybind PRIVATE oneflow Python::Module)
if(NOT ONEFLOW_SANITIZE)
  target_compile_options(oneflow_pybind PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Os>)
endif()
compile_in_batches(oneflow_pybind 0)
add_dependencies(oneflow_pybind oneflow_codegen)

glob_sources(sources binding/*.cpp)
list(REMOVE_ITEM sources ${pybind_sources})
Python_add_library(oneflow_python MODULE WITH_SOABI ${sources} ${GENERATED_BINDINGS})
target_link_libraries(oneflow_python PRIVATE oneflow_pybind oneflow ${CMAKE_DL_LIBS})
compile_in_batches(oneflow_python 8)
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
