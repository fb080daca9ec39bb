set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)

add_executable(pan pan.c)
target_link_libraries(pan PRIVATE isobake::isobake)

pkg_check_modules(SDL2 QUIET IMPORTED_TARGET sdl2>=2.0.18)
if(SDL2_FOUND)
  file(GLOB town_sources CONFIGURE_DEPENDS town/*.c)
  add_executable(town ${town_sources})
  target_link_libraries(town PRIVATE isobake::isobake PkgConfig::SDL2 m)
else()
  message(STATUS "SDL2 was not found, so the town example is left out")
endif()
