stowage_test(scheduler_test unit LINKS stowage::scheduler test_world)
