# Completes the component Runtime, which scripts/release bundles.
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
