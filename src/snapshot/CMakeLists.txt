stowage_layer(snapshot
  PUBLIC stowage::engine
  PRIVATE simdjson::simdjson)
