target_link_options(geometry_memory_test PRIVATE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray,--wrap=strdup)

# The manual's example is built against the shared library, and must print what the manual says.
set(page ${PROJECT_SOURCE_DIR}/docs/geometry.md)
set(example ${CMAKE_CURRENT_BINARY_DIR}/geometry_example)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} manual)
if(NOT manual MATCHES "```c\n(#include[^`]*)```[^`]*```text\n([^`]*)```")
  message(FATAL_ERROR "${page} has no example with its output")
endif()
file(CONFIGURE OUTPUT ${example}.c CONTENT "@CMAKE_MATCH_1@" @ONLY)
file(CONFIGURE OUTPUT ${example}.expected CONTENT "@CMAKE_MATCH_2@" @ONLY)
add_executable(geometry_example EXCLUDE_FROM_ALL ${example}.c)
target_link_libraries(geometry_example PRIVATE isobake::isobake)
add_dependencies(tests geometry_example)
add_test(NAME geometry/example
  COMMAND sh -c [["$0" >"$1.printed" && diff -u "$1.expected" "$1.printed"]]
    $<TARGET_FILE:geometry_example> ${example})
