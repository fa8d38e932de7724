stowage_layer(scheduler
  PUBLIC stowage::config stowage::runtime stowage::snapshot
  PRIVATE absl::flat_hash_set fmt::fmt)
