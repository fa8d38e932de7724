stowage_layer(plugin_testing
  PUBLIC stowage::api
  PRIVATE stowage::snapshot stowage::testing)
