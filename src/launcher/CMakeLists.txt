# What bin/ holds in a release or an image. It is static, since it starts before any library is found.
add_executable(stowage_launcher main.cc)
add_executable(stowage::launcher ALIAS stowage_launcher)
target_compile_options(stowage_launcher PRIVATE -fno-sanitize=all)
target_link_options(stowage_launcher PRIVATE -static -s -fno-sanitize=all)
set_target_properties(stowage_launcher PROPERTIES EXPORT_NAME launcher
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
stowage_warnings(stowage_launcher)
