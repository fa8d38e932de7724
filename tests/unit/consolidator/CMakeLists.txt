stowage_test(consolidator_test unit LINKS stowage::testing test_days test_world
             SHARDS 3 COST 30)
