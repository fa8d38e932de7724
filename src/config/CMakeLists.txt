stowage_layer(config
  PUBLIC $<TARGET_NAME_IF_EXISTS:stowage::planner> stowage::plugins
  PRIVATE absl::strings fmt::fmt)
target_include_directories(stowage_config PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
