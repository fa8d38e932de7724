get_property(layers GLOBAL PROPERTY STOWAGE_LAYERS)
set(tools
  CMAKE_PROGRAM="${CMAKE_COMMAND}" CTEST_PROGRAM="${CMAKE_CTEST_COMMAND}"
  CCACHE_PROGRAM="$<$<BOOL:${STOWAGE_CCACHE}>:${STOWAGE_CCACHE}>"
  CXX_PROGRAM="${CMAKE_CXX_COMPILER}" SANITIZERS="${STOWAGE_SANITIZERS}")

stowage_test(scaffold_e2e e2e LINKS e2e_support DEPENDS stowage stowage_launcher ${layers}
             TIMEOUT 1800 SHARDS 4 COST 70 PROCESSORS 2)
target_compile_definitions(scaffold_e2e PRIVATE ${tools})
add_subdirectory(node)
