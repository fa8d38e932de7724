stowage_layer(moves PUBLIC stowage::engine PRIVATE absl::strings)
