target_link_options(client_memory_test PRIVATE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray,--wrap=strdup)

if(TARGET pan)
  add_dependencies(client_commands_test pan)
  target_compile_definitions(client_commands_test PRIVATE PAN_EXAMPLE="$<TARGET_FILE:pan>")
endif()

add_test(NAME client/headers COMMAND ${CMAKE_CURRENT_LIST_DIR}/headers)
