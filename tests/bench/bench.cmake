# One program holds every suite. `tests/bench/run` builds and runs it.
file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.c)
add_executable(isobake_bench EXCLUDE_FROM_ALL ${bench_sources})
target_link_libraries(isobake_bench PRIVATE test_support)
add_dependencies(isobake_bench isobake)
