stowage_test(compat_e2e e2e LINKS e2e_support stowage::sdk PkgConfig::re2 DEPENDS stowage COST 40)
