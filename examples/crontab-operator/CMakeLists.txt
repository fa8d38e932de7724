add_executable(crontab-operator main.cc reconciler.cc webhooks.cc)
target_link_libraries(crontab-operator PRIVATE stowage::sdk)
set_target_properties(crontab-operator PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
stowage_warnings(crontab-operator)
