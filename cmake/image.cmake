# stowage_add_image(<target> PROGRAM <executable target> NAME <name:tag> [FILES <folder>])
#
# Adds a target that writes <executable target>.oci.tar to the current build folder: an image that
# runs the program as user 65532. It holds the libraries that the program loads, certificate
# authorities, time zones and whatever is in FILES, and leaves all that in <target>-root too.
function(stowage_add_image target)
  cmake_parse_arguments(ARG "" "PROGRAM;NAME;FILES" "" ${ARGN})
  if(NOT ARG_PROGRAM OR NOT ARG_NAME OR ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "stowage_add_image takes a target, PROGRAM, NAME, and perhaps FILES")
  endif()
  set(recipe ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/image.sh)
  set(root ${CMAKE_CURRENT_BINARY_DIR}/${target}-root)
  set(archive ${CMAKE_CURRENT_BINARY_DIR}/${ARG_PROGRAM}.oci.tar)
  if(ARG_FILES)
    cmake_path(ABSOLUTE_PATH ARG_FILES)
    set(add_files COMMAND ${CMAKE_COMMAND} -E copy_directory ${ARG_FILES} ${root})
  endif()
  add_custom_target(${target}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${root}
    COMMAND bash ${recipe} image_root ${root} $<TARGET_FILE:${ARG_PROGRAM}>
            $<TARGET_FILE:stowage::launcher>
    ${add_files}
    COMMAND bash ${recipe} write_image ${archive} ${ARG_NAME} 65532:65532
            /usr/local/bin/$<TARGET_FILE_NAME:${ARG_PROGRAM}> ${root}
    COMMENT "Writing the image ${ARG_NAME} to ${archive}"
    VERBATIM)
endfunction()
