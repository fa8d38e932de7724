stowage_test(runtime_test unit LINKS stowage::testing)
