stowage_layer(fleet PRIVATE stowage::engine)
