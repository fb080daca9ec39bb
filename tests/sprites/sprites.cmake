if(TARGET town)
  add_dependencies(tests town isobake)
  add_test(NAME sprites/town_example COMMAND town --script)
  set_tests_properties(sprites/town_example PROPERTIES
    TIMEOUT 300 ENVIRONMENT "SDL_VIDEODRIVER=dummy;SDL_RENDER_DRIVER=software")
endif()

target_link_options(sprite_memory_test PRIVATE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray,--wrap=strdup)
