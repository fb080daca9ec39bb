foreach(program IN ITEMS service_memory_test library_memory_test watch_memory_test)
  target_link_options(${program} PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray,--wrap=strdup)
endforeach()
target_link_options(service_memory_test PRIVATE
  LINKER:--wrap=aligned_alloc,--wrap=msgpack_zone_new,--wrap=supervisor_ready)

# Under ThreadSanitizer, failing every allocation takes too long. The other builds do it.
set(stride 1)
if(ISOBAKE_SANITIZE MATCHES thread)
  set(stride 7)
endif()
target_compile_definitions(service_memory_test PRIVATE STRIDE=${stride})

set(sanitized 0)
if(ISOBAKE_SANITIZE MATCHES "address|thread")
  set(sanitized 1)
endif()
target_compile_definitions(memory_cap_test PRIVATE SANITIZED=${sanitized})
