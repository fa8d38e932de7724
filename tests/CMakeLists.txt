find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# GoogleTest's header defines GTEST_HAS_PTHREAD itself; the flag clashes once that is precompiled.
set_property(TARGET GTest::gtest GTest::gtest_main GTest::gmock GTest::gmock_main
             PROPERTY INTERFACE_COMPILE_OPTIONS "")

# Test code is long and runs once: optimising it would only slow the build.
add_compile_options(-O0)

if(STOWAGE_SANITIZERS)
  add_compile_definitions(STOWAGE_SANITIZED)
endif()

add_custom_target(unit_tests)
add_custom_target(e2e_tests)
add_custom_target(alluxio_tests)

add_subdirectory(support)
add_subdirectory(origin)
add_subdirectory(world)
add_subdirectory(model)
add_subdirectory(days)
stowage_add_subdirectories(unit)
stowage_add_subdirectories(e2e)
add_subdirectory(compat)
add_subdirectory(fuzz)
