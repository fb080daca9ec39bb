# What `cmake --install` and CPack deliver.
include(CMakePackageConfigHelpers)

# Writes a template to FOLDER while installing, when the prefix is final. FOLDER is under it.
function(install_configured template folder)
  cmake_path(GET template STEM LAST_ONLY name)
  install(CODE "
    set(template [[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${template}]])
    set(target [[${folder}/${name}]])
    set(bindir [[${CMAKE_INSTALL_BINDIR}]])
    set(libdir [[${CMAKE_INSTALL_LIBDIR}]])
    set(includedir [[${CMAKE_INSTALL_INCLUDEDIR}]])
    set(version [[${PROJECT_VERSION}]])
    include([[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/install-configured.cmake]])")
endfunction()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/isobake)
set_target_properties(isobake_shared PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS isobake_shared EXPORT isobake)
install(DIRECTORY include/isobake TYPE INCLUDE)
install(EXPORT isobake NAMESPACE isobake:: FILE isobakeConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(isobakeConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/isobakeConfigVersion.cmake DESTINATION ${package_folder})
install_configured(isobake.pc.in ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES LICENSE TYPE DOC RENAME copyright)

if(NOT ISOBAKE_SERVER)
  return()
endif()

set_target_properties(isobake PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS isobake)
install_configured(isobake.service.in lib/systemd/system)
install(FILES README.md deploy/haproxy.cfg TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC)

set(web_folder ${CMAKE_INSTALL_DATADIR}/isobake/web)
set(msgpack client_proto/web/node_modules/@msgpack/msgpack)
install(DIRECTORY client_proto/web/viewer client_proto/web/src DESTINATION ${web_folder} OPTIONAL)
install(DIRECTORY ${msgpack}/dist.esm/ DESTINATION ${web_folder}/msgpack OPTIONAL
  FILES_MATCHING PATTERN *.mjs)
install(FILES ${msgpack}/LICENSE DESTINATION ${web_folder}/msgpack OPTIONAL)

# The manual's commands come from the program's own --help, so the two cannot disagree.
if(NOT CMAKE_CROSSCOMPILING AND NOT ISOBAKE_SANITIZE)
  add_custom_command(OUTPUT isobake.1 VERBATIM
    COMMAND ${CMAKE_CURRENT_LIST_DIR}/write-manual $<TARGET_FILE:isobake> isobake.1
    DEPENDS isobake deploy/write-manual deploy/isobake.1.in)
  add_custom_target(isobake_manual ALL DEPENDS isobake.1)
  install(FILES ${PROJECT_BINARY_DIR}/isobake.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 OPTIONAL)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_SET_DESTDIR ON)
  set(CPACK_INSTALL_PREFIX /usr)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The isobake contributors")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "The daemon and its command line, the C client library with its headers, and the viewer.")
  include(CPack)
endif()
