# Tiled's own rasterizer is the judge of these. It is slow, and sanitizers would learn nothing new.
if(NOT ISOBAKE_SANITIZE)
  foreach(maps public features)
    add_test(NAME formats/like_tiled_${maps}
      COMMAND ${CMAKE_CURRENT_LIST_DIR}/compare-with-tiled $<TARGET_FILE:isobake> ${maps})
    set_tests_properties(formats/like_tiled_${maps} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
  endforeach()
endif()
