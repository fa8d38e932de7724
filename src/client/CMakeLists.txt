stowage_layer(client
  PUBLIC stowage::api Threads::Threads
  PRIVATE stowage::process absl::strings CURL::libcurl fmt::fmt spdlog::spdlog)

# Apart, since Beast's headers are slow to compile.
set_source_files_properties(upgrade_answer.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# It is only headers, so a program that links the installed SDK does not need it.
find_path(STOWAGE_PROTOZERO protozero/pbf_reader.hpp REQUIRED)
target_include_directories(stowage_client SYSTEM PRIVATE ${STOWAGE_PROTOZERO})
