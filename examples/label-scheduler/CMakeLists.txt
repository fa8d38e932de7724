add_executable(label-scheduler main.cc)
target_link_libraries(label-scheduler PRIVATE stowage::cli)
set_target_properties(label-scheduler PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
stowage_warnings(label-scheduler)
