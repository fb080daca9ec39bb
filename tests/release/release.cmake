# Programs that were written against the release keep working. The release is built only beside a
# build without sanitizers, so that a run of all three builds pays for it once.
if(NOT ISOBAKE_SANITIZE)
  foreach(name build interface replies commands programs web)
    add_test(NAME release/${name}
      COMMAND ${CMAKE_CURRENT_LIST_DIR}/run ${name} ${PROJECT_BINARY_DIR})
    set_tests_properties(release/${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
  endforeach()
  set_tests_properties(release/build PROPERTIES FIXTURES_SETUP release COST 200)
  set_tests_properties(release/interface release/replies release/commands release/programs
    PROPERTIES FIXTURES_REQUIRED release)
  set_tests_properties(release/web PROPERTIES FIXTURES_REQUIRED "release;npm_packages")
endif()
