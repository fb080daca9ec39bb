foreach(program IN ITEMS service_memory_test library_memory_test)
  target_link_options(${program} PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray,--wrap=strdup)
endforeach()
target_link_options(service_memory_test PRIVATE
  LINKER:--wrap=aligned_alloc,--wrap=msgpack_zone_new,--wrap=supervisor_ready)
