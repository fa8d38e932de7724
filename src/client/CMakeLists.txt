stowage_layer(client
  PUBLIC stowage::api Threads::Threads
  PRIVATE absl::strings CURL::libcurl fmt::fmt)
