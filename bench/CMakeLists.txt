find_package(benchmark REQUIRED)

add_custom_target(benchmarks)
stowage_add_subdirectories(.)
