stowage_layer(datasets
  PUBLIC stowage::runtime
  PRIVATE absl::strings CURL::libcurl fmt::fmt OpenSSL::Crypto)
