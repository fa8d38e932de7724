add_executable(plan_bench dump.cc main.cc)
target_link_libraries(plan_bench PRIVATE stowage::api stowage::testing absl::strings CLI11::CLI11
  fmt::fmt)
set_target_properties(plan_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
target_compile_definitions(plan_bench PRIVATE
  TEMPLATES="${CMAKE_CURRENT_SOURCE_DIR}/templates.yaml" STOWAGE="$<TARGET_FILE:stowage>")
stowage_warnings(plan_bench)
add_dependencies(plan_bench stowage)
add_dependencies(benchmarks plan_bench)
