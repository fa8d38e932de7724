stowage_layer(planner PUBLIC stowage::moves stowage::fleet PRIVATE absl::strings)
