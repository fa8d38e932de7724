stowage_layer(config
  PUBLIC stowage::moves stowage::plugins
  PRIVATE absl::strings fmt::fmt)
