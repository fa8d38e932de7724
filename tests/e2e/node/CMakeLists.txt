stowage_test(node_e2e e2e LINKS e2e_support test_origin DEPENDS stowage stowage_launcher)
set_tests_properties(node_e2e PROPERTIES SKIP_RETURN_CODE 77)
