if(TARGET town)
  add_dependencies(tests town)
  add_dependencies(town isobake)
  add_test(NAME examples/town COMMAND town --script)
  set_tests_properties(examples/town PROPERTIES TIMEOUT 300
    ENVIRONMENT "SDL_VIDEODRIVER=dummy;SDL_RENDER_DRIVER=software")
endif()

find_package(Python3 3.9 COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME examples/tutorial COMMAND Python3::Interpreter
    ${CMAKE_CURRENT_LIST_DIR}/check_tutorial.py ${PROJECT_SOURCE_DIR}/docs/tutorial.md)
endif()
