# A game server that uses sward::core without WebGPU: from SWARD_SOURCE if that is set, or else from an installation.
cmake_minimum_required(VERSION 4.4)
project(server LANGUAGES C)

if(SWARD_SOURCE)
  include(FetchContent)
  FetchContent_Declare(sward SOURCE_DIR ${SWARD_SOURCE})
  FetchContent_MakeAvailable(sward)
else()
  find_package(sward REQUIRED COMPONENTS core)
endif()
if(TARGET sward::wgpu)
  message(FATAL_ERROR "sward::wgpu exists, but this test requires that WebGPU is not found")
endif()

add_executable(server server.c)
target_link_libraries(server PRIVATE sward::core)
