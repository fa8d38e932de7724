stowage_test(cli_test unit LINKS stowage::cli)
