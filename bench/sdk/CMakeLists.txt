add_executable(sdk_bench main.cc)
target_link_libraries(sdk_bench PRIVATE stowage::sdk stowage::testing fmt::fmt)
stowage_warnings(sdk_bench)
add_dependencies(benchmarks sdk_bench)
