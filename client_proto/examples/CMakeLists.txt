set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)

add_executable(pan pan.c)
target_link_libraries(pan PRIVATE isobake::isobake)
