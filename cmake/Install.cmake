include(GNUInstallDirs)

install(TARGETS vkbench)
# Shader tools that were fetched into the build folder go along, since that folder may be deleted.
cmake_path(IS_PREFIX PROJECT_BINARY_DIR "${glslang_DIR}" has_own_tools)
if(has_own_tools)
  set(own_libraries ${CMAKE_INSTALL_LIBDIR}/vkbench)
  file(GLOB tool_libraries ${glslang_DIR}/../../lib*.so*)
  list(FILTER tool_libraries INCLUDE REGEX "/lib(glslang[^/]*|SPIRV(-Tools|-Tools-opt)?|stdc..|gcc_s)\\.so")
  install(FILES ${tool_libraries} DESTINATION ${own_libraries})
  set_target_properties(vkbench PROPERTIES INSTALL_RPATH $ORIGIN/../${own_libraries})
endif()
install(FILES README.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs examples TYPE DOC)

# The program writes these from its own table of commands, so a cross build has neither.
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(TARGET vkbench POST_BUILD
    COMMAND vkbench generate man > vkbench.1
    COMMAND vkbench generate bash > vkbench.bash
    BYPRODUCTS vkbench.1 vkbench.bash)
  install(FILES ${PROJECT_BINARY_DIR}/vkbench.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1
    COMPONENT generated)
  install(FILES ${PROJECT_BINARY_DIR}/vkbench.bash RENAME vkbench
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT generated)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The vkbench authors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Times launches, copies, kernels and a device's ceilings, and never prints a\nnumber for a wrong answer.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The loader is opened at run time, where dpkg-shlibdeps cannot see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan1)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3-numpy, vulkan-validationlayers")
include(CPack)
