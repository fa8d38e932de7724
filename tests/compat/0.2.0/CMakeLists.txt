cmake_minimum_required(VERSION 3.25)
project(Compat CXX)

find_package(Stowage 0.2.0 REQUIRED)
find_package(GTest REQUIRED)

add_executable(compat_test program_test.cc sdk_test.cc stored_test.cc)
set_target_properties(compat_test PROPERTIES UNITY_BUILD ON)
target_include_directories(compat_test PRIVATE ../0.1.0)
target_link_libraries(compat_test PRIVATE
  stowage::plugin_testing stowage::sdk stowage::testing GTest::gmock_main)
target_compile_definitions(compat_test PRIVATE
  PREFIX="${CMAKE_PREFIX_PATH}" DATA="${PROJECT_SOURCE_DIR}/data")
