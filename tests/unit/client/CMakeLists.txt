stowage_test(client_test unit LINKS stowage::testing)
