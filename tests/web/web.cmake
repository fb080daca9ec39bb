# These test JavaScript, to which sanitizers add nothing.
if(NOT ISOBAKE_SANITIZE)
  foreach(name setup client map_data view actors scenes package browser game tiles viewer firefox)
    add_test(NAME web/${name} COMMAND ${CMAKE_CURRENT_LIST_DIR}/run ${name})
    set_tests_properties(web/${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77
      ENVIRONMENT ISOBAKE_PROGRAM=$<TARGET_FILE:isobake>)
  endforeach()
  set_tests_properties(web/setup PROPERTIES FIXTURES_SETUP npm_packages RUN_SERIAL TRUE)
  set_tests_properties(web/client web/map_data web/view web/actors web/scenes web/package
    web/browser web/game web/tiles web/viewer web/firefox PROPERTIES
    FIXTURES_REQUIRED npm_packages)
endif()
