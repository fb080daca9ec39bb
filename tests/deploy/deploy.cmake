# These build, package and run other programs, which sanitizers have nothing to add to.
if(ISOBAKE_INSTALL AND NOT ISOBAKE_SANITIZE)
  foreach(way install unit deb fetch)
    add_test(NAME deploy/${way}
      COMMAND ${CMAKE_CURRENT_LIST_DIR}/packaging ${PROJECT_BINARY_DIR} ${way})
    set_tests_properties(deploy/${way} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
  endforeach()
  set_tests_properties(deploy/install deploy/unit deploy/deb PROPERTIES
    RESOURCE_LOCK install_manifest)

  add_test(NAME deploy/replicas COMMAND ${CMAKE_CURRENT_LIST_DIR}/replicas $<TARGET_FILE:isobake>)
  set_tests_properties(deploy/replicas PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
endif()
