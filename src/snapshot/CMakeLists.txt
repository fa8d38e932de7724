stowage_layer(snapshot
  PUBLIC stowage::client stowage::engine
  PRIVATE absl::strings simdjson::simdjson Threads::Threads ZLIB::ZLIB)
