# Python cannot load a library that was built with sanitizers.
if(NOT ISOBAKE_SANITIZE)
  foreach(part layouts package wheel)
    add_test(NAME python/${part}
      COMMAND ${CMAKE_CURRENT_LIST_DIR}/run ${part} ${PROJECT_BINARY_DIR})
    set_tests_properties(python/${part} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
  endforeach()
  add_dependencies(tests isobake_shared)
endif()
