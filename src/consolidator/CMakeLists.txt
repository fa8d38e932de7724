stowage_layer(consolidator
  PUBLIC stowage::planner stowage::scheduler
  PRIVATE fmt::fmt)
