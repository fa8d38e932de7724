file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(e2e_support STATIC ${sources})
target_link_libraries(e2e_support PUBLIC stowage::testing test_support
                      PRIVATE absl::strings OpenSSL::SSL)
stowage_warnings(e2e_support)
