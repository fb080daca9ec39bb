cmake_minimum_required(VERSION 3.21)
project(isobake VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "A render server for isometric tile maps")

option(ISOBAKE_SERVER "Build the isobake program as well as the library" ON)
option(ISOBAKE_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(ISOBAKE_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(ISOBAKE_INSTALL "Add the rules that install and package" ${PROJECT_IS_TOP_LEVEL})
option(ISOBAKE_WERROR "Treat compiler warnings as errors" OFF)
set(ISOBAKE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
  -Wformat=2 -Wundef $<$<BOOL:${ISOBAKE_WERROR}>:-Werror>
  # Fused multiply-add would make geometry differ between machines.
  -ffp-contract=off)
if(ISOBAKE_SANITIZE)
  add_compile_options(-fsanitize=${ISOBAKE_SANITIZE} -fno-sanitize-recover=all
    -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${ISOBAKE_SANITIZE})
endif()

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(nng CONFIG REQUIRED)
pkg_search_module(MSGPACK REQUIRED msgpack-c msgpack)

# msgpack-c 6.0's pkg-config file names a relative folder of headers, which CMake refuses in an
# imported target. It is meant to lie under the prefix.
list(TRANSFORM MSGPACK_INCLUDE_DIRS PREPEND "${MSGPACK_PREFIX}/" REGEX "^[^/]")
add_library(PkgConfig::MSGPACK INTERFACE IMPORTED)
target_include_directories(PkgConfig::MSGPACK INTERFACE ${MSGPACK_INCLUDE_DIRS})
target_link_libraries(PkgConfig::MSGPACK INTERFACE ${MSGPACK_LINK_LIBRARIES})

add_subdirectory(client_proto)
if(ISOBAKE_SERVER)
  add_subdirectory(server)
endif()
if(ISOBAKE_INSTALL)
  include(deploy/install.cmake)
endif()
if(ISOBAKE_SERVER AND ISOBAKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
