file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(test_model STATIC ${sources})
target_link_libraries(test_model PUBLIC stowage::consolidator stowage::plugins test_support)
# It runs for weeks of virtual time.
target_compile_options(test_model PRIVATE $<$<CONFIG:Release>:-O2>)
stowage_warnings(test_model)
