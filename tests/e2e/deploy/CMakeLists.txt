stowage_test(deploy_e2e e2e LINKS e2e_support DEPENDS stowage)
