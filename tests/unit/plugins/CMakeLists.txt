stowage_test(plugins_test unit LINKS test_world)
