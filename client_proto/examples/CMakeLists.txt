set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)

add_executable(pan pan.c)
target_link_libraries(pan PRIVATE isobake::isobake)

pkg_check_modules(SDL2 QUIET IMPORTED_TARGET sdl2>=2.0.18)
pkg_check_modules(LIBPNG QUIET IMPORTED_TARGET libpng)
if(SDL2_FOUND AND LIBPNG_FOUND AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(town)
else()
  message(STATUS "The town example is left out: it needs SDL2, libpng and a native build")
endif()
