pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
  message(STATUS "cmocka was not found, so the tests are left out")
  return()
endif()

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC EXCLUDE_FROM_ALL ${support})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC isobake_server PkgConfig::CMOCKA)
target_compile_definitions(test_support PUBLIC
  ISOBAKE_PROGRAM="$<TARGET_FILE:isobake>" ISOBAKE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# `cmake --build build --target tests` builds them all; a plain build leaves them out.
add_custom_target(tests)

# FOLDER/NAME_test.c becomes the program NAME_test and the test FOLDER/NAME.
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.c)
foreach(source IN LISTS test_sources)
  cmake_path(GET source STEM program)
  string(REGEX REPLACE "_test\\.c$" "" name ${source})
  add_executable(${program} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${program} PRIVATE test_support)
  add_dependencies(${program} isobake)
  add_dependencies(tests ${program})
  add_test(NAME ${name} COMMAND ${program})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
endforeach()

# The longest start first, so that none is left to run alone at the end.
set_tests_properties(worldgen/verdicts worldgen/generated service/frame faults/service_memory
  PROPERTIES COST 100)

# Tests that need more than that declare it in a .cmake file beside their source.
file(GLOB test_settings CONFIGURE_DEPENDS */*.cmake)
foreach(settings IN LISTS test_settings)
  include(${settings})
endforeach()
