stowage_layer(snapshot
  PUBLIC stowage::client stowage::engine
  PRIVATE absl::strings simdjson::simdjson Threads::Threads ZLIB::ZLIB)

# Reading spends much of its time in simdjson's small functions, which GCC leaves out of line in a
# large unit.
set_source_files_properties(field.cc PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
