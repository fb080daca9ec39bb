# The program and the tests link these two directly, so they reach the internal symbols too.

# What the engine shares with the client. It needs neither nng nor msgpack.
file(GLOB base_sources CONFIGURE_DEPENDS base/*.c platform/*.c geometry/*.c scene/*.c)
add_library(isobake_base STATIC ${base_sources})
target_include_directories(isobake_base PUBLIC ${PROJECT_SOURCE_DIR}/include .)
target_compile_definitions(isobake_base PUBLIC ISOBAKE_VERSION="${PROJECT_VERSION}")
# Neither changes a result. They let loops with a square root or a comparison become vector code.
target_compile_options(isobake_base PRIVATE -fno-math-errno -fno-trapping-math)
target_link_libraries(isobake_base PUBLIC Threads::Threads m)

# The protocol and the client.
file(GLOB core_sources CONFIGURE_DEPENDS wire/*.c client/*.c)
add_library(isobake_core STATIC ${core_sources})
target_link_libraries(isobake_core PUBLIC isobake_base nng::nng PkgConfig::MSGPACK)

set_target_properties(isobake_base isobake_core PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

add_library(isobake_shared SHARED
  $<TARGET_OBJECTS:isobake_base> $<TARGET_OBJECTS:isobake_core>)
add_library(isobake::isobake ALIAS isobake_shared)
set_target_properties(isobake_shared PROPERTIES
  OUTPUT_NAME isobake EXPORT_NAME isobake VERSION ${PROJECT_VERSION} SOVERSION 0
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(isobake_shared INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(isobake_shared PRIVATE nng::nng PkgConfig::MSGPACK Threads::Threads m)

if(ISOBAKE_EXAMPLES)
  add_subdirectory(examples)
endif()
