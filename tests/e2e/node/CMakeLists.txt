stowage_test(node_e2e e2e LINKS e2e_support test_origin absl::strings DEPENDS stowage stowage_launcher
             SHARDS 3 COST 250)
add_subdirectory(alluxio)
