stowage_test(snapshot_test unit LINKS stowage::snapshot stowage::plugins stowage::testing)
