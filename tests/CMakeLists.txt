find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# Test code is long and runs once: optimising it would only slow the build.
add_compile_options(-O0)

add_custom_target(unit_tests)
add_custom_target(e2e_tests)

add_subdirectory(support)
stowage_add_subdirectories(unit)
stowage_add_subdirectories(e2e)
