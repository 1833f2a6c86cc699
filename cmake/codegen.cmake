# The target oneflow_codegen runs the generator. GENERATED_ENTRIES and GENERATED_BINDINGS list the
# sources that it writes.

file(GLOB catalog CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/yaml/*.yaml)
file(GLOB_RECURSE generator CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/functional/codegen/*.py ${PROJECT_SOURCE_DIR}/functional/codegen/*.j2
  ${PROJECT_SOURCE_DIR}/functional/ops/*_grad.h ${PROJECT_SOURCE_DIR}/functional/global/rules.h)

set(GENERATED_BINDINGS ${GENERATED_DIR}/python/binding/catalog.cpp)
set(other_outputs functional/functional.h python/binding/kinds.h python/_C.pyi functors.json)
foreach(file IN LISTS catalog)
  cmake_path(GET file STEM family)
  list(APPEND GENERATED_ENTRIES ${GENERATED_DIR}/functional/${family}.yaml.cpp)
  list(APPEND GENERATED_BINDINGS ${GENERATED_DIR}/python/binding/${family}.yaml.cpp)
  list(APPEND other_outputs functional/${family}.yaml.h)
endforeach()
list(TRANSFORM other_outputs PREPEND ${GENERATED_DIR}/)

# The outputs are byproducts, so only those that change cause a rebuild.
add_custom_command(
  OUTPUT ${GENERATED_DIR}/codegen.stamp
  BYPRODUCTS ${GENERATED_ENTRIES} ${GENERATED_BINDINGS} ${other_outputs}
  COMMAND Python::Interpreter -B -m functional.codegen --output ${GENERATED_DIR} ${catalog}
  COMMAND ${CMAKE_COMMAND} -E touch ${GENERATED_DIR}/codegen.stamp
  DEPENDS ${catalog} ${generator}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Generating code from yaml/"
  VERBATIM)
add_custom_target(oneflow_codegen DEPENDS ${GENERATED_DIR}/codegen.stamp)
