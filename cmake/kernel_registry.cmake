# Registers the kernels that are written as structs, by reading their headers. So a new reducer or
# elementwise op is in no list. Each function appends the sources that it writes to the lists
# that `cpu_list` and `cuda_list` name.

# Sets `result` to what the group in `pattern` matches, each time that it matches in `header`.
function(find_names result header pattern)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${header} text)
  # A struct that is a template is a helper.
  string(REGEX REPLACE "\ntemplate <[^\n]*\nstruct " "" text "${text}")
  string(REGEX MATCHALL "${pattern}" names "${text}")
  list(TRANSFORM names REPLACE "${pattern}" "\\1")
  set(${result} ${names} PARENT_SCOPE)
endfunction()

# Each header in reduce/reducers/ has one family, and an OF_REDUCTION line for each reduction that
# the family runs.
function(register_reducers cpu_list cuda_list)
  set(folder oneflow/user/kernels/reduce)
  file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/${folder}/reducers/*-inl.h)
  list(FILTER headers EXCLUDE REGEX "/reducer-inl.h$")
  foreach(header IN LISTS headers)
    oneflow_write_reducer_sources(${PROJECT_SOURCE_DIR} ${header} ${PROJECT_SOURCE_DIR} ${GENERATED_DIR} ${folder})
    list(PREPEND ${cpu_list} ${reducer_cpu_source})
    list(PREPEND ${cuda_list} ${reducer_cuda_source})
    find_names(names ${PROJECT_SOURCE_DIR}/${header} "\nOF_REDUCTION\\(([A-Za-z0-9]+)")
    if(NOT names)
      message(FATAL_ERROR "${header} must have a line 'OF_REDUCTION(Name);' for each of its reductions")
    endif()
    string(APPEND families " X(${reducer_family})")
    foreach(name IN LISTS names)
      string(APPEND reductions " X(${name}, ${reducer_family})")
    endforeach()
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/${folder}/registry.h.in ${GENERATED_DIR}/${folder}/registry.h @ONLY)
  return(PROPAGATE ${cpu_list} ${cuda_list})
endfunction()

# Each struct in a header of elementwise/ops/ is an op, unless it is a template.
function(register_elementwise_ops cpu_list cuda_list)
  set(source ${PROJECT_SOURCE_DIR}/oneflow/user/kernels/elementwise)
  set(output ${GENERATED_DIR}/oneflow/user/kernels/elementwise)
  file(GLOB headers CONFIGURE_DEPENDS ${source}/ops/*.h)
  foreach(header IN LISTS headers)
    cmake_path(GET header STEM family)
    find_names(ops ${header} "\nstruct ([A-Za-z0-9]+)")
    list(TRANSFORM ops REPLACE ".+" "X(\\0)")
    list(JOIN ops " " ops)
    string(APPEND all_ops " ${ops}")
    configure_file(${source}/family.cpp.in ${output}/${family}.cpp @ONLY)
    configure_file(${source}/family.cu.in ${output}/${family}.cu @ONLY)
    list(PREPEND ${cpu_list} ${output}/${family}.cpp)
    list(PREPEND ${cuda_list} ${output}/${family}.cu)
  endforeach()
  configure_file(${source}/registry.h.in ${output}/registry.h @ONLY)
  return(PROPAGATE ${cpu_list} ${cuda_list})
endfunction()
