# What `cmake --install` gives. No installed file names the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR}/echelon)
set(made ${PROJECT_BINARY_DIR}/installed)
file(MAKE_DIRECTORY ${made})

# A SimGrid outside the system's folders must still be found.
set_target_properties(echelon echelon_shared PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
set_target_properties(echelon_shared PROPERTIES EXPORT_NAME echelon)
set_target_properties(echelon_plugin_interface PROPERTIES EXPORT_NAME plugin)
install(TARGETS echelon)
install(TARGETS echelon_shared echelon_plugin_interface EXPORT echelon
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/echelon TYPE INCLUDE)

install(EXPORT echelon NAMESPACE echelon:: FILE echelon-targets.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/echelon)
write_basic_package_version_file(${made}/echelon-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/echelon-config.cmake ${made}/echelon-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/echelon)

# The examples name platforms and workflows by relative paths, and the pages link to all of these.
install(FILES README.md LICENSE TYPE DOC)
# The program embeds D3.
install(FILES ${ECHELON_D3_LICENCE} TYPE DOC RENAME LICENSE.d3)
install(DIRECTORY docs TYPE DOC)
file(RELATIVE_PATH docs_to_data ${CMAKE_INSTALL_FULL_DOCDIR} ${CMAKE_INSTALL_FULL_DATADIR}/echelon)
foreach(folder IN ITEMS examples platforms workflows schemas)
  # examples/CMakeLists.txt works only as a part of this build.
  install(DIRECTORY ${folder} DESTINATION ${data} REGEX "/examples/CMakeLists\\.txt$" EXCLUDE)
  file(CREATE_LINK ${docs_to_data}/${folder} ${made}/${folder} SYMBOLIC)
  install(FILES ${made}/${folder} TYPE DOC)
endforeach()

# Installs what the program prints when given the further arguments.
function(echelon_install_printed file destination)
  add_custom_command(OUTPUT ${made}/${file} COMMAND echelon ${ARGN} > ${made}/${file} DEPENDS echelon VERBATIM)
  target_sources(echelon_reference PRIVATE ${made}/${file})
  install(FILES ${made}/${file} DESTINATION ${destination})
endfunction()

add_custom_target(echelon_reference ALL)
echelon_install_printed(echelon.1 ${CMAKE_INSTALL_MANDIR}/man1 manual)
echelon_install_printed(echelon ${CMAKE_INSTALL_DATADIR}/bash-completion/completions completion bash)
echelon_install_printed(_echelon ${CMAKE_INSTALL_DATADIR}/zsh/site-functions completion zsh)
echelon_install_printed(echelon.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d completion fish)
