stowage_layer(sdk
  PUBLIC stowage::runtime
  PRIVATE stowage::flags absl::strings fmt::fmt)

# The structs' code is long and trivial: higher levels would only take longer.
target_compile_options(stowage_sdk PRIVATE $<$<OR:$<CONFIG:>,$<CONFIG:Release,RelWithDebInfo>>:-O1>)

# At that level GCC 14 takes the unused side of an optional IntOrString for a read of it.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  target_compile_options(stowage_sdk PRIVATE -Wno-maybe-uninitialized)
endif()
