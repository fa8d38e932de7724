stowage_test(report_test unit LINKS stowage::report)
