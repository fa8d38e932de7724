stowage_test(sdk_node_e2e e2e LINKS e2e_support DEPENDS stowage stowage_launcher ${layers}
             TIMEOUT 1800 COST 150 PROCESSORS 2)
target_sources(sdk_node_e2e PRIVATE ../../node/main.cc)
target_compile_definitions(sdk_node_e2e PRIVATE ${tools})
