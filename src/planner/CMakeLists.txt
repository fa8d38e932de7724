stowage_layer(planner PUBLIC stowage::engine PRIVATE absl::strings)
