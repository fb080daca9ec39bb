# `isobake render --tiles` carries its page within the program.
set(page ${PROJECT_SOURCE_DIR}/client_proto/web/tiles/index.html)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
file(CONFIGURE OUTPUT generated/tiles_page.inc CONTENT ${bytes})
set_property(SOURCE cli/render_tiles.c APPEND PROPERTY INCLUDE_DIRECTORIES
  ${CMAKE_CURRENT_BINARY_DIR}/generated)
