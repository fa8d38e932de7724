stowage_test(engine_test unit LINKS test_world rapidcheck)
