# This directory also builds on its own, against an installed Sward.
cmake_minimum_required(VERSION 4.4)
project(sward_examples LANGUAGES C)

if(NOT TARGET sward::sward)
  find_package(sward REQUIRED)
endif()

add_executable(server server.c)
target_link_libraries(server PRIVATE sward::core)

add_library(sward_canvas STATIC canvas.c draw.c)
target_link_libraries(sward_canvas PUBLIC sward::sward)
foreach(example smallest split_screen deferred planet)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE sward_canvas)
endforeach()
