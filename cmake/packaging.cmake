# The launcher finds the collector at ../lib/warpscope, so these folders are the same on every distribution.
install(TARGETS warpscope RUNTIME DESTINATION bin)
install(TARGETS collector LIBRARY DESTINATION lib/warpscope)
install(FILES LICENSE README.md CHANGELOG.md DESTINATION share/doc/warpscope)
install(DIRECTORY docs DESTINATION share/doc/warpscope)

function(warpscope_install_generated kind path)
  cmake_path(GET path PARENT_PATH folder)
  add_custom_command(
    OUTPUT "${path}"
    COMMAND ${CMAKE_COMMAND} -E make_directory "${folder}"
    COMMAND warpscope --generate ${kind} --log-file "${path}"
    DEPENDS warpscope
    VERBATIM)
  add_custom_target(generated_${kind} ALL DEPENDS "${path}")
  install(FILES "${PROJECT_BINARY_DIR}/${path}" DESTINATION "${folder}")
endfunction()
warpscope_install_generated(man share/man/man1/warpscope.1)
warpscope_install_generated(bash share/bash-completion/completions/warpscope)
warpscope_install_generated(zsh share/zsh/vendor-completions/_warpscope)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The warpscope project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
