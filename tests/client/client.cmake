foreach(program client_memory_test restore_memory_test)
  target_link_options(${program} PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray,--wrap=strdup)
endforeach()

if(TARGET pan)
  add_dependencies(client_commands_test pan)
  target_compile_definitions(client_commands_test PRIVATE PAN_EXAMPLE="$<TARGET_FILE:pan>")
endif()

add_test(NAME client/headers COMMAND ${CMAKE_CURRENT_LIST_DIR}/headers)

# The program on the docs' page, built against the shared library as a reader would build it.
set(page ${PROJECT_SOURCE_DIR}/docs/map-data.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} page_text)
string(REGEX MATCH "```c\n(#include[^`]*)```" ignored "${page_text}")
file(GENERATE OUTPUT walk.c CONTENT "${CMAKE_MATCH_1}")
add_executable(walk EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/walk.c)
target_link_libraries(walk PRIVATE isobake::isobake)
add_dependencies(map_data_test walk)
target_compile_definitions(map_data_test PRIVATE WALK_PROGRAM="$<TARGET_FILE:walk>"
  ISOBAKE_BUILD_DIR="${PROJECT_BINARY_DIR}")
