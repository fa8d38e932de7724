# Completes the component Runtime, and has `cpack` make a .deb of it.
set(extras ${PROJECT_BINARY_DIR}/package)
file(MAKE_DIRECTORY ${extras})

file(CREATE_LINK stowage ${extras}/kubectl-stowage SYMBOLIC)
install(FILES ${extras}/kubectl-stowage TYPE BIN COMPONENT Runtime)

function(stowage_install_completion shell folder name)
  install(CODE "execute_process(COMMAND [[$<TARGET_FILE:stowage>]] completion ${shell}
                  OUTPUT_FILE [[${extras}/${name}]] COMMAND_ERROR_IS_FATAL ANY)" COMPONENT Runtime)
  install(FILES ${extras}/${name} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} COMPONENT Runtime)
endfunction()
stowage_install_completion(bash bash-completion/completions stowage)
stowage_install_completion(zsh zsh/vendor-completions _stowage)
stowage_install_completion(fish fish/vendor_completions.d stowage.fish)

install(DIRECTORY deploy examples/demo DESTINATION ${CMAKE_INSTALL_DATADIR}/stowage COMPONENT Runtime)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/stowage RENAME copyright COMPONENT Runtime)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME stowage)
set(CPACK_PACKAGE_CONTACT "The Stowage project")
set(CPACK_PACKAGE_DESCRIPTION "A scheduler, a consolidator, and commands that simulate and explain placement.")
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ${PROJECT_NAME} Runtime /)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_DEPENDS tzdata)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
