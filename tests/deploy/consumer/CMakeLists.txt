# A game's own build. With ISOBAKE_GIT it fetches isobake; without, it finds an installed one.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

if(ISOBAKE_GIT)
  include(FetchContent)
  FetchContent_Declare(isobake GIT_REPOSITORY ${ISOBAKE_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(isobake)
else()
  find_package(isobake 0.1 CONFIG REQUIRED)
endif()

add_executable(game game.c)
target_link_libraries(game PRIVATE isobake::isobake)
