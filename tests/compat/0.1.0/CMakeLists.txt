cmake_minimum_required(VERSION 3.25)
project(Compat CXX)

find_package(Stowage 0.1.0 REQUIRED)
find_package(GTest REQUIRED)

add_executable(plugins plugins.cc)
target_link_libraries(plugins PRIVATE stowage::cli)

add_executable(compat_test api_test.cc operator_test.cc program_test.cc stored_test.cc values_test.cc)
set_target_properties(compat_test PROPERTIES UNITY_BUILD ON)
target_link_libraries(compat_test PRIVATE
  stowage::client stowage::runtime stowage::sdk stowage::testing GTest::gmock_main)
target_compile_definitions(compat_test PRIVATE
  PREFIX="${CMAKE_PREFIX_PATH}" DATA="${PROJECT_SOURCE_DIR}/data" PLUGINS="$<TARGET_FILE:plugins>")
