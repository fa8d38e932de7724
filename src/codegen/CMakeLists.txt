stowage_layer(codegen
  PUBLIC stowage::client
  PRIVATE absl::strings fmt::fmt)
