file(GLOB sources CONFIGURE_DEPENDS base/*.c geometry/*.c wire/*.c client/*.c)

# The program and the tests link these objects directly, so they reach the internal symbols too.
add_library(isobake_core STATIC ${sources})
set_target_properties(isobake_core PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(isobake_core PUBLIC ${PROJECT_SOURCE_DIR}/include .)
target_compile_definitions(isobake_core PUBLIC ISOBAKE_VERSION="${PROJECT_VERSION}")
target_link_libraries(isobake_core PUBLIC nng::nng PkgConfig::MSGPACK Threads::Threads m)

add_library(isobake_shared SHARED $<TARGET_OBJECTS:isobake_core>)
add_library(isobake::isobake ALIAS isobake_shared)
set_target_properties(isobake_shared PROPERTIES
  OUTPUT_NAME isobake EXPORT_NAME isobake VERSION ${PROJECT_VERSION} SOVERSION 0
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(isobake_shared INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(isobake_shared PRIVATE
  $<TARGET_PROPERTY:isobake_core,INTERFACE_LINK_LIBRARIES>)

if(ISOBAKE_EXAMPLES)
  add_subdirectory(examples)
endif()
