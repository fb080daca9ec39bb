# Runs while installing, for install_configured() in install.cmake.
get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
foreach(path target bindir libdir includedir)
  cmake_path(ABSOLUTE_PATH ${path} BASE_DIRECTORY "${prefix}")
endforeach()
foreach(path prefix libdir includedir)
  string(REPLACE " " "\\ " escaped_${path} "${${path}}")
endforeach()

message(STATUS "Installing: $ENV{DESTDIR}${target}")
configure_file("${template}" "$ENV{DESTDIR}${target}" @ONLY NO_SOURCE_PERMISSIONS)
list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${target}")
