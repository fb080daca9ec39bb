find_package(Python3 3.9 COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME structure/layers COMMAND Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/check.py
    ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${CMAKE_NM})
  add_test(NAME structure/check COMMAND Python3::Interpreter -B
    ${CMAKE_CURRENT_LIST_DIR}/check_test.py ${CMAKE_C_COMPILER} ${CMAKE_NM})
else()
  message(STATUS "Python was not found, so the structure tests are left out")
endif()
