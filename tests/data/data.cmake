if(NOT ISOBAKE_SANITIZE)
  add_test(NAME data/exports_in_tiled
    COMMAND ${CMAKE_CURRENT_LIST_DIR}/compare-exports $<TARGET_FILE:isobake>)
  set_tests_properties(data/exports_in_tiled PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
endif()
