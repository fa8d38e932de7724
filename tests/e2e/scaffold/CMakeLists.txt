get_property(layers GLOBAL PROPERTY STOWAGE_LAYERS)
stowage_test(scaffold_e2e e2e LINKS e2e_support DEPENDS stowage ${layers} TIMEOUT 1800)
target_compile_definitions(scaffold_e2e PRIVATE
  CMAKE_PROGRAM="${CMAKE_COMMAND}" CTEST_PROGRAM="${CMAKE_CTEST_COMMAND}"
  CXX_PROGRAM="${CMAKE_CXX_COMPILER}" SANITIZERS="${STOWAGE_SANITIZERS}")
