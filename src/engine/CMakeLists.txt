stowage_layer(engine
  PUBLIC stowage::api absl::flat_hash_map absl::hash absl::node_hash_map fmt::fmt
  PRIVATE hwy::hwy)
