if(TARGET town)
  add_dependencies(tests town)
  add_dependencies(town isobake)
  add_test(NAME examples/town COMMAND town --script)
  set_tests_properties(examples/town PROPERTIES TIMEOUT 300
    ENVIRONMENT "SDL_VIDEODRIVER=dummy;SDL_RENDER_DRIVER=software")
endif()
