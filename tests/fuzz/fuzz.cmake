option(ISOBAKE_LIBFUZZER "Link the fuzz targets with libFuzzer, as tests/fuzz/run does" OFF)

add_library(fuzz_support STATIC EXCLUDE_FROM_ALL fuzz/art.c fuzz/fuzz.c fuzz/messages.c)
target_link_libraries(fuzz_support PUBLIC test_support)
add_library(fuzz_mutator OBJECT EXCLUDE_FROM_ALL fuzz/mutator.c)
target_link_libraries(fuzz_mutator PRIVATE fuzz_support)
if(ISOBAKE_LIBFUZZER)
  target_link_options(fuzz_mutator INTERFACE -fsanitize=fuzzer)
  # Tracing the comparisons in loops over pixels would take most of the time, and teach nothing.
  file(GLOB painting ../server/engine/raster/*.c ../server/engine/map/art.c
    ../server/engine/map/palette_art.c ../server/engine/worldgen/noise.c
    ../server/engine/codecs/encode.c)
  set_property(SOURCE ${painting} TARGET_DIRECTORY isobake_engine APPEND PROPERTY COMPILE_OPTIONS
    -fno-sanitize-coverage=trace-cmp)
else()
  target_sources(fuzz_support PRIVATE fuzz/replay.c)
endif()

# NAME_fuzzer.c becomes the program NAME_fuzzer, and the test fuzz/NAME runs it on what is kept.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*_fuzzer.c)
foreach(source IN LISTS fuzzers)
  cmake_path(GET source STEM program)
  string(REGEX REPLACE "_fuzzer$" "" name ${program})
  file(GLOB inputs CONFIGURE_DEPENDS fuzz/seeds/${name}/* fuzz/findings/${name}/*)
  add_executable(${program} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${program} PRIVATE fuzz_support
    $<$<BOOL:${ISOBAKE_LIBFUZZER}>:fuzz_mutator>)
  add_dependencies(tests ${program})
  add_test(NAME fuzz/${name} COMMAND ${program} ${inputs})
  set_tests_properties(fuzz/${name} PROPERTIES TIMEOUT 300)
endforeach()

target_sources(replies_fuzzer PRIVATE fuzz/data_replies.c fuzz/scripted_socket.c)
