# The program finds the viewer relative to itself, so an installed tree can be moved.
file(RELATIVE_PATH installed ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/isobake/web)
set_property(SOURCE daemon/http/web_files.c APPEND PROPERTY COMPILE_DEFINITIONS
  WEB_FOLDER_BUILT="isobake-web" WEB_FOLDER_INSTALLED="${installed}")

# In the build tree they are links, so a changed page needs no build, and npm may run later.
set(web ${PROJECT_SOURCE_DIR}/client_proto/web)
set(links ${PROJECT_BINARY_DIR}/isobake-web)
file(MAKE_DIRECTORY ${links})
file(CREATE_LINK ${web}/viewer ${links}/viewer SYMBOLIC)
file(CREATE_LINK ${web}/src ${links}/src SYMBOLIC)
file(CREATE_LINK ${web}/node_modules/@msgpack/msgpack/dist.esm ${links}/msgpack SYMBOLIC)
