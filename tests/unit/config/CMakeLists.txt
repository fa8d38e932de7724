stowage_test(config_test unit LINKS stowage::config)
