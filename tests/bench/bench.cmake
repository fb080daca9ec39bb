# One program holds every suite. `tests/bench/run` builds and runs it.
pkg_check_modules(PEERS QUIET IMPORTED_TARGET pixman-1 sdl2 cairo)
if(PEERS_FOUND)
  file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.c bench/peers/*.c)
  add_executable(isobake_bench EXCLUDE_FROM_ALL ${bench_sources})
  target_link_libraries(isobake_bench PRIVATE test_support PkgConfig::PEERS)
  add_dependencies(isobake_bench isobake)
endif()
