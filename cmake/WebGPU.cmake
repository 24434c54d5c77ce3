# Defines the target named by SWARD_WEBGPU_TARGET, unless the host project has, from wgpu-native in .deps/ or on the
# system. SWARD_BUNDLES_WEBGPU is then ON, and that copy is installed with Sward. Without either, no target is defined.
set(SWARD_WEBGPU_TARGET webgpu CACHE STRING "The CMake target that provides webgpu.h")
set(SWARD_BUNDLES_WEBGPU OFF)
if(TARGET ${SWARD_WEBGPU_TARGET})
  return()
endif()

find_path(SWARD_WEBGPU_INCLUDE webgpu.h HINTS ${PROJECT_SOURCE_DIR}/.deps/wgpu/include PATH_SUFFIXES webgpu)
find_library(SWARD_WEBGPU_LIBRARY wgpu_native HINTS ${PROJECT_SOURCE_DIR}/.deps/wgpu/lib)
if(SWARD_WEBGPU_INCLUDE AND SWARD_WEBGPU_LIBRARY)
  add_library(${SWARD_WEBGPU_TARGET} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${SWARD_WEBGPU_TARGET} INTERFACE ${SWARD_WEBGPU_INCLUDE})
  target_link_libraries(${SWARD_WEBGPU_TARGET} INTERFACE ${SWARD_WEBGPU_LIBRARY})
  set(SWARD_BUNDLES_WEBGPU ON)
elseif(SWARD_BUILD_APPS)
  message(FATAL_ERROR "SWARD_BUILD_APPS requires WebGPU, but wgpu-native was not found. "
                      "Run `tools/install_dependencies.sh native`.")
else()
  message(NOTICE "Sward: sward::wgpu and sward::sward are not built, because SWARD_WEBGPU_TARGET "
                 "(${SWARD_WEBGPU_TARGET}) is not a target and wgpu-native was not found. If sward::core is all "
                 "that you need, set SWARD_BUILD_WGPU to OFF.")
endif()
