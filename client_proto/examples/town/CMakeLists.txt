# The game finds its art and its level in town-data, beside the program.
set(data ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/town-data)
configure_file(town.tmx ${data}/town.tmx COPYONLY)

# It is optimised in every build, since the build waits for it to draw.
file(GLOB art_sources CONFIGURE_DEPENDS art/*.c)
add_executable(town_art ${art_sources})
set_target_properties(town_art PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(town_art PRIVATE -O2)
target_link_libraries(town_art PRIVATE PkgConfig::LIBPNG m)

set(sheets ground props objects roofs hero skeleton slime)
list(TRANSFORM sheets REPLACE ".+" "${data}/\\0.png")
add_custom_command(OUTPUT ${sheets} COMMAND town_art DEPENDS town_art WORKING_DIRECTORY ${data}
  COMMENT "Drawing the town's art")

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(town ${sources} ${sheets})
target_link_libraries(town PRIVATE isobake::isobake PkgConfig::SDL2 m)
