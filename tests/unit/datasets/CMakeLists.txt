stowage_test(datasets_test unit LINKS test_origin stowage::testing)
