stowage_layer(cel PUBLIC stowage::api PRIVATE absl::strings fmt::fmt PkgConfig::re2)
