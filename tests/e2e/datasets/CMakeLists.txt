stowage_test(datasets_e2e e2e LINKS e2e_support DEPENDS stowage)
add_subdirectory(mount)
