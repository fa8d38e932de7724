file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(test_support STATIC ${sources})
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_support PUBLIC stowage::api GTest::gmock fmt::fmt)
set_source_files_properties(paths.cc PROPERTIES COMPILE_DEFINITIONS
  "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")
stowage_warnings(test_support)
