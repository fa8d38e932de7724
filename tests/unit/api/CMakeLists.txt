stowage_test(api_test unit LINKS stowage::api)
