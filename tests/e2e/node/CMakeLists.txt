stowage_test(node_e2e e2e LINKS e2e_support test_origin absl::strings DEPENDS stowage stowage_launcher COST 200)
add_subdirectory(alluxio)
