stowage_test(mount_e2e e2e LINKS test_agents DEPENDS stowage)
set_tests_properties(mount_e2e PROPERTIES SKIP_RETURN_CODE 77)
