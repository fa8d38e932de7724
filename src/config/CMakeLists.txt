stowage_layer(config
  PUBLIC stowage::planner stowage::plugins
  PRIVATE absl::strings fmt::fmt)
