# Builds ops outside the library's tree. docs/guides/extending.md describes these functions.

# Lets the ops of this directory have device code. It is a macro, since a language is enabled for a directory.
macro(oneflow_enable_cuda)
  set(ONEFLOW_CUDA AUTO CACHE STRING "AUTO (if the library has CUDA and there is an nvcc), ON or OFF")
  set(_oneflow_has_device_code OFF)
  if(OneFlow_EMULATOR_DIR)
    set(_oneflow_has_device_code ON)
  elseif(OneFlow_WITH_CUDA AND ONEFLOW_CUDA)
    include(CheckLanguage)
    check_language(CUDA)
    if(CMAKE_CUDA_COMPILER OR NOT ONEFLOW_CUDA STREQUAL "AUTO")
      oneflow_choose_cuda_architectures()
      enable_language(CUDA)
      set(_oneflow_has_device_code ON)
    endif()
  endif()
endmacro()

# Runs the generator as a step of `target`'s build.
function(_oneflow_generate target output catalog headers)
  set(entries "")
  set(bindings ${output}/python/binding/module.cpp)
  set(others ${output}/${target}/ops.h ${output}/python/_C.pyi ${output}/functors.json)
  foreach(file IN LISTS catalog)
    cmake_path(GET file STEM family)
    list(APPEND entries ${output}/${target}/${family}.yaml.cpp)
    list(APPEND bindings ${output}/python/binding/${family}.yaml.cpp)
    list(APPEND others ${output}/${target}/${family}.yaml.h)
  endforeach()
  list(TRANSFORM headers PREPEND "--header=")
  add_custom_command(
    OUTPUT ${output}/codegen.stamp
    BYPRODUCTS ${entries} ${bindings} ${others}
    COMMAND ${_oneflow_python} functional.codegen --extension ${target} ${headers} --output ${output} ${catalog}
    COMMAND ${CMAKE_COMMAND} -E touch ${output}/codegen.stamp
    DEPENDS ${catalog} ${OneFlow_PACKAGE_DIR}/_build_id
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Generating code from the YAML of ${target}"
    VERBATIM)
  add_custom_target(${target}_codegen DEPENDS ${output}/codegen.stamp)
  set(entries ${entries} PARENT_SCOPE)
  set(bindings ${bindings} PARENT_SCOPE)
endfunction()

# Adds each family's kernels, and the function ReduceNAME that picks between them.
function(_oneflow_add_reducers target output headers)
  set(declarations "")
  foreach(header IN LISTS headers)
    oneflow_write_reducer_sources(${CMAKE_CURRENT_SOURCE_DIR} ${header} ${OneFlow_SOURCE_DIR} ${output} ${target})
    list(APPEND sources ${reducer_cpu_source})
    list(APPEND cuda_sources ${reducer_cuda_source})
    set_source_files_properties(${reducer_cpu_source} PROPERTIES
      COMPILE_OPTIONS "${OneFlow_SIMD_FLAGS}" COMPILE_DEFINITIONS "${OneFlow_SIMD_DEFINITIONS}")
    string(APPEND declarations "OF_DECLARE_EXTENSION_REDUCER(${reducer_family})\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output}/${target}/reducers.h CONTENT
    "// Generated. Do not edit.\n#pragma once\n#include \"oneflow/user/kernels/reduce/extension.h\"\n${declarations}")
  set(sources ${sources} PARENT_SCOPE)
  set(cuda_sources ${cuda_sources} PARENT_SCOPE)
endfunction()

# oneflow_add_ops(NAME YAML files... SOURCES files... [REDUCERS headers...] [HEADERS headers...])
function(oneflow_add_ops target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "YAML;SOURCES;REDUCERS;HEADERS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_YAML)
    message(FATAL_ERROR "Usage: oneflow_add_ops(NAME YAML files... SOURCES files... [REDUCERS headers...] [HEADERS headers...])")
  endif()
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)
  set(_oneflow_python ${CMAKE_COMMAND} -E env --modify PYTHONPATH=path_list_prepend:${OneFlow_SOURCE_DIR} ${Python_EXECUTABLE} -B -P -m)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${target}_generated)
  _oneflow_generate(${target} ${output} "${arg_YAML}" "${arg_HEADERS}")

  set(sources ${arg_SOURCES})
  set(cuda_sources ${arg_SOURCES})
  list(FILTER sources EXCLUDE REGEX "\\.cu$")
  list(FILTER cuda_sources INCLUDE REGEX "\\.cu$")
  _oneflow_add_reducers(${target} ${output} "${arg_REDUCERS}")

  add_library(${target} STATIC ${sources} ${entries})
  add_dependencies(${target} ${target}_codegen)
  target_link_libraries(${target} PUBLIC OneFlow::functional)
  target_include_directories(${target} PUBLIC ${output} ${CMAKE_CURRENT_SOURCE_DIR})
  # A frame names its file from here, and Python finds that in the package's _source.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fmacro-prefix-map=${CMAKE_CURRENT_SOURCE_DIR}/=>)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_SCAN_FOR_MODULES OFF CXX_VISIBILITY_PRESET hidden
    CUDA_VISIBILITY_PRESET hidden CUDA_STANDARD 20 ONEFLOW_BINDINGS "${bindings}" ONEFLOW_OUTPUT ${output}
    ONEFLOW_SOURCES "${arg_YAML};${arg_SOURCES};${arg_REDUCERS};${arg_HEADERS}")
  add_custom_command(TARGET ${target} PRE_LINK
    COMMAND ${_oneflow_python} functional.codegen.check_functors ${CMAKE_NM} ${output}/functors.json $<TARGET_OBJECTS:${target}>
    COMMAND_EXPAND_LISTS VERBATIM)

  if(NOT _oneflow_has_device_code)
    target_compile_definitions(${target} PUBLIC ONEFLOW_NO_DEVICE_CODE)
    return()
  endif()
  target_sources(${target} PRIVATE ${cuda_sources})
  if(OneFlow_EMULATOR_DIR)
    target_include_directories(${target} PRIVATE ${OneFlow_EMULATOR_DIR})
    set_source_files_properties(${cuda_sources} PROPERTIES LANGUAGE CXX COMPILE_OPTIONS "-O1;-fno-strict-aliasing")
  else()
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${OneFlow_CUDA_FLAGS}>")
  endif()
endfunction()

# oneflow_add_python_module(NAME) builds the ops of oneflow_add_ops(NAME) as the module NAME._C, and
# installs it with its stub, the sources for tracebacks, and a note of the library that it needs.
function(oneflow_add_python_module target)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
  set(binding ${OneFlow_PACKAGE_DIR}/_C.${Python_SOABI}.so)
  if(NOT EXISTS ${binding})
    message(FATAL_ERROR "The library in ${OneFlow_PACKAGE_DIR} was built for another Python than ${Python_EXECUTABLE}.")
  endif()
  get_target_property(bindings ${target} ONEFLOW_BINDINGS)
  get_target_property(output ${target} ONEFLOW_OUTPUT)
  get_target_property(sources ${target} ONEFLOW_SOURCES)
  Python_add_library(${target}_python MODULE WITH_SOABI ${bindings})
  add_dependencies(${target}_python ${target}_codegen)
  # Importing oneflow first loads all that it needs, wherever that is by then.
  target_link_libraries(${target}_python PRIVATE ${target} ${binding})
  set_target_properties(${target}_python PROPERTIES OUTPUT_NAME _C CXX_SCAN_FOR_MODULES OFF CXX_VISIBILITY_PRESET hidden)
  install(TARGETS ${target}_python LIBRARY DESTINATION ${target})
  install(FILES ${output}/python/_C.pyi ${OneFlow_PACKAGE_DIR}/_build_id DESTINATION ${target})
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    if(source AND NOT IS_ABSOLUTE ${source})
      install(FILES ${source} DESTINATION ${target}/_source/${folder})
    endif()
  endforeach()
endfunction()
