pkg_check_modules(UV REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

# Linked without nng and msgpack, which keeps them out of it.
file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS util/*.c engine/*.c)
add_library(isobake_engine STATIC ${engine_sources})
target_include_directories(isobake_engine PUBLIC .)
target_link_libraries(isobake_engine PUBLIC isobake_base PkgConfig::UV PkgConfig::XXHASH)

file(GLOB_RECURSE server_sources CONFIGURE_DEPENDS daemon/*.c cli/*.c)
list(FILTER server_sources EXCLUDE REGEX "/cli/main\\.c$")
add_library(isobake_server STATIC ${server_sources})
target_link_libraries(isobake_server PUBLIC isobake_engine isobake_core)

# A folder with libraries or options of its own declares them beside its code.
file(GLOB_RECURSE folder_settings CONFIGURE_DEPENDS build.cmake)
foreach(settings IN LISTS folder_settings)
  include(${settings})
endforeach()

add_executable(isobake cli/main.c)
target_link_libraries(isobake PRIVATE isobake_server)
set_target_properties(isobake PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
