# A host with a WebGPU target of its own, which fetches Sward and builds its examples.
cmake_minimum_required(VERSION 4.4)
project(host LANGUAGES C)

add_library(host_webgpu INTERFACE)
target_include_directories(host_webgpu INTERFACE ${WEBGPU_INCLUDE})
target_link_libraries(host_webgpu INTERFACE ${WEBGPU_LIBRARY})

include(FetchContent)
set(SWARD_WEBGPU_TARGET host_webgpu)
FetchContent_Declare(sward GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(sward)

get_property(packages_found GLOBAL PROPERTY PACKAGES_FOUND)
get_property(packages_not_found GLOBAL PROPERTY PACKAGES_NOT_FOUND)
list(REMOVE_ITEM packages_found Git)
if(packages_found OR packages_not_found OR CMAKE_BUILD_TYPE)
  message(FATAL_ERROR "Sward searched for packages or set the host's build type: "
                      "${packages_found} ${packages_not_found} ${CMAKE_BUILD_TYPE}")
endif()

# After the check, because the OpenGL examples search for their windowing libraries.
add_subdirectory(${sward_SOURCE_DIR}/examples/c examples)
