add_executable(fruit-operator main.cc)
target_link_libraries(fruit-operator PRIVATE stowage::sdk)
set_target_properties(fruit-operator PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
stowage_warnings(fruit-operator)
