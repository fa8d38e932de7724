# bin/stowage in a release. It is static, since it starts before any library can be found.
add_executable(stowage_launcher EXCLUDE_FROM_ALL main.cc)
target_compile_options(stowage_launcher PRIVATE -fno-sanitize=all)
target_link_options(stowage_launcher PRIVATE -static -s -fno-sanitize=all)
set_target_properties(stowage_launcher PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
stowage_warnings(stowage_launcher)
