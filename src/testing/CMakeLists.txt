stowage_layer(testing
  PUBLIC stowage::runtime
  PRIVATE absl::strings fmt::fmt)
