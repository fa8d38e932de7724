stowage_layer(runtime
  PUBLIC stowage::client
  PRIVATE absl::strings fmt::fmt OpenSSL::SSL PkgConfig::prometheus)
