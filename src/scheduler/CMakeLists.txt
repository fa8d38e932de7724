stowage_layer(scheduler
  PUBLIC stowage::config stowage::runtime stowage::snapshot absl::flat_hash_set
  PRIVATE fmt::fmt)
