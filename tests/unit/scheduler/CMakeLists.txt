stowage_test(scheduler_test unit LINKS stowage::scheduler)
