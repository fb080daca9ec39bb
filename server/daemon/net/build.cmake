foreach(transport IPC TCP)
  set(setting ISOBAKE_${transport})
  set(${setting} auto CACHE STRING "What listens on ${transport}: auto, libuv or nng")
  set_property(CACHE ${setting} PROPERTY STRINGS auto libuv nng)
  if(NOT ${setting} MATCHES "^(auto|libuv|nng)$")
    message(FATAL_ERROR "${setting} is \"${${setting}}\", but must be auto, libuv or nng")
  elseif(NOT ${setting} STREQUAL "auto")
    set_property(SOURCE daemon/net/net.c APPEND PROPERTY COMPILE_DEFINITIONS
      ${transport}_BY_NNG=$<STREQUAL:${${setting}},nng>)
  endif()
endforeach()

pkg_check_modules(MD REQUIRED IMPORTED_TARGET libmd)
target_link_libraries(isobake_server PUBLIC PkgConfig::MD)
