stowage_test(codegen_test unit LINKS stowage::codegen stowage::testing)
