# Puts beside the library all that a C++ program or an extension is built from: headers, the generator
# and CMake's package. The build tree links to them, and an installation has copies.
include(CMakePackageConfigHelpers)

function(link_into_package source destination)
  cmake_path(GET destination PARENT_PATH folder)
  file(MAKE_DIRECTORY ${PACKAGE_DIR}/${folder})
  file(CREATE_LINK ${source} ${PACKAGE_DIR}/${destination} SYMBOLIC)
endfunction()

# Tracebacks show lines from these too.
foreach(directory oneflow functional python/binding yaml)
  link_into_package(${PROJECT_SOURCE_DIR}/${directory} _source/${directory})
  install(DIRECTORY ${directory}/ DESTINATION oneflow/_source/${directory}
    FILES_MATCHING REGEX "\\.(h|cpp|cuh?|in|py|j2|yaml)$" PATTERN "*_test.*" EXCLUDE PATTERN __pycache__ EXCLUDE)
endforeach()

foreach(directory oneflow functional python/binding)
  link_into_package(${GENERATED_DIR}/${directory} _include/${directory})
  install(DIRECTORY ${GENERATED_DIR}/${directory}/ DESTINATION oneflow/_include/${directory} FILES_MATCHING PATTERN "*.h")
endforeach()

# The parts of Abseil and Highway that our headers include.
set(hwy_target hwy)
if(TARGET hwy::hwy)
  set(hwy_target hwy::hwy)
endif()
FetchContent_GetProperties(absl)
FetchContent_GetProperties(hwy)
find_path(absl_headers absl/base/config.h HINTS ${absl_SOURCE_DIR} ${absl_DIR}/../../.. ${absl_DIR}/../../../.. PATH_SUFFIXES include REQUIRED)
find_path(hwy_headers hwy/highway.h HINTS ${hwy_SOURCE_DIR} ${hwy_DIR}/../../.. ${hwy_DIR}/../../../.. PATH_SUFFIXES include REQUIRED)
link_into_package(${absl_headers}/absl _include/absl)
link_into_package(${hwy_headers}/hwy _include/hwy)
foreach(part algorithm base container functional hash memory meta numeric strings types utility)
  install(DIRECTORY ${absl_headers}/absl/${part} DESTINATION oneflow/_include/absl FILES_MATCHING REGEX "\\.(h|inc)$")
endforeach()
install(DIRECTORY ${hwy_headers}/hwy DESTINATION oneflow/_include FILES_MATCHING PATTERN "*.h" REGEX "/(tests|examples|algo|dot|image|sort)$" EXCLUDE)

# Those that are static are part of the library itself.
set(shared_dependencies "")
foreach(target absl::strings absl::throw_delegate ${hwy_target})
  get_target_property(type ${target} TYPE)
  get_target_property(is_imported ${target} IMPORTED)
  if(is_imported AND NOT type STREQUAL "STATIC_LIBRARY")
    get_target_property(location ${target} LOCATION)
    list(APPEND shared_dependencies ${location})
  endif()
endforeach()

set(emulator_dir "")
if(ONEFLOW_CUDA STREQUAL "EMULATED")
  set(emulator_dir ${PROJECT_SOURCE_DIR}/ci/emulator)
endif()
list(JOIN public_flags "," joined_flags)
set(cuda_flags ${public_cuda_flags} -Xcompiler=${joined_flags})
configure_file(cmake/package/OneFlowConfig.cmake.in ${PACKAGE_DIR}/cmake/OneFlowConfig.cmake @ONLY)
write_basic_package_version_file(${PACKAGE_DIR}/cmake/OneFlowConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
foreach(file architectures.cmake ops.cmake reducers.cmake)
  configure_file(cmake/package/${file} ${PACKAGE_DIR}/cmake/${file} COPYONLY)
endforeach()
install(DIRECTORY ${PACKAGE_DIR}/cmake DESTINATION oneflow)

add_custom_target(oneflow_build_id ALL
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${PACKAGE_DIR}/_build_id -DVERSION=${PROJECT_VERSION}
    "-DSETTINGS=${with_cuda} ${cuda_is_emulated} ${absl_VERSION} ${hwy_VERSION}" -P ${PROJECT_SOURCE_DIR}/cmake/build_id.cmake
  BYPRODUCTS ${PACKAGE_DIR}/_build_id
  VERBATIM)

foreach(page differences.md missing.md)
  link_into_package(${PROJECT_SOURCE_DIR}/docs/reference/${page} ${page})
  install(FILES docs/reference/${page} DESTINATION oneflow)
endforeach()
install(FILES ${PACKAGE_DIR}/_build_id DESTINATION oneflow)
install(TARGETS oneflow LIBRARY DESTINATION oneflow)
