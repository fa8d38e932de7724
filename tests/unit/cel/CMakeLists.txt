stowage_test(cel_test unit LINKS stowage::cel)
