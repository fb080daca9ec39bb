pkg_check_modules(UV REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/cli/main\\.c$")

add_library(isobake_server STATIC ${sources})
target_include_directories(isobake_server PUBLIC .)
target_link_libraries(isobake_server PUBLIC isobake_core PkgConfig::UV PkgConfig::XXHASH)

# A folder with libraries or options of its own declares them beside its code.
file(GLOB_RECURSE folder_settings CONFIGURE_DEPENDS build.cmake)
foreach(settings IN LISTS folder_settings)
  include(${settings})
endforeach()

add_executable(isobake cli/main.c)
target_link_libraries(isobake PRIVATE isobake_server)
set_target_properties(isobake PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
