get_property(layers GLOBAL PROPERTY STOWAGE_LAYERS)
add_dependencies(e2e_tests stowage ${layers})

set(prefix ${CMAKE_CURRENT_BINARY_DIR}/prefix)
add_test(NAME compat_install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
set_tests_properties(compat_install PROPERTIES FIXTURES_SETUP installed LABELS e2e)

if(STOWAGE_SANITIZERS)
  set(flags -fsanitize=${STOWAGE_SANITIZERS})
endif()
add_test(NAME compat COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${prefix} ${CMAKE_CURRENT_BINARY_DIR}/work
         -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
         -DCMAKE_CXX_FLAGS=${flags})
set_tests_properties(compat PROPERTIES FIXTURES_REQUIRED installed LABELS e2e TIMEOUT 1800)
