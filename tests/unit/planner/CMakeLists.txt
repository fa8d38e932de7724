stowage_test(planner_test unit LINKS test_world)
