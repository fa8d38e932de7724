stowage_layer(planner PUBLIC stowage::moves PRIVATE absl::strings)
