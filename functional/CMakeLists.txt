glob_sources(sources *.cpp)
add_library(oneflow_functional OBJECT ${sources} ${GENERATED_ENTRIES})
target_link_libraries(oneflow_functional PRIVATE oneflow_options)
add_dependencies(oneflow_functional oneflow_codegen)
