stowage_layer(sdk
  PUBLIC stowage::runtime
  PRIVATE absl::strings fmt::fmt)

# The structs' code is long and trivial: higher levels would only take longer.
target_compile_options(stowage_sdk PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-O1>)
