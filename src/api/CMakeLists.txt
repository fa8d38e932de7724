stowage_layer(api
  PUBLIC Boost::json tl::expected
  PRIVATE absl::strings absl::time fmt::fmt PkgConfig::yaml)
