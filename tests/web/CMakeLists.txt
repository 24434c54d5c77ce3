# `make test` builds the package before these run.
option(SWARD_WEB_TESTS "Test the three.js package, which needs Node and Chromium" OFF)
if(NOT SWARD_WEB_TESTS)
  return()
endif()

# The glue is also compiled natively, which gives the linter its flags.
file(GLOB glue CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/wasm/*.c)
add_library(web_glue OBJECT ${glue})
target_include_directories(web_glue PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)

add_executable(web_dump_instances native/dump_instances.c)
set_target_properties(web_dump_instances PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(web_dump_instances PRIVATE sward_gpu)

# Adds the test web_<name>, which runs the files that match the remaining arguments on `renderer` with the npm
# package `three_package`. CTest starts tests in order of decreasing `cost`. The native loader reads vitest.config.ts without
# writing a bundle of it to the checkout.
function(sward_add_web_test name renderer three_package cost)
  add_test(NAME web_${name} COMMAND ${PROJECT_SOURCE_DIR}/node_modules/.bin/vitest run --configLoader native ${ARGN}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set(environment NO_COLOR=1 RENDERER=${renderer} THREE=${three_package} SWARD_PROGRAM=$<TARGET_FILE:sward_cli>
                  SWARD_DUMP_INSTANCES=$<TARGET_FILE:web_dump_instances>)
  # Chromium needs its own Vulkan driver, which the variable would replace.
  set_tests_properties(web_${name} PROPERTIES ENVIRONMENT "${environment}" COST ${cost}
                       ENVIRONMENT_MODIFICATION VK_DRIVER_FILES=unset:)
endfunction()

# Each CTest test starts a browser and compiles the passes, so the scene files are grouped. WebGLRenderer is the fastest
# without a GPU, and runs all of them. The fallback runs those that test node materials, and WebGPU, the slowest, those that
# test its device. The older releases run the files that depend most on three's internals.
sward_add_web_test(webgl_188 webgl three 150 scene/)
sward_add_web_test(fallback_188 fallback three 130 scene/cameras scene/hooks scene/lifecycle scene/lighting scene/materials
                   scene/object scene/patterns scene/props scene/species scene/surface scene/transform scene/webgl-backend)
sward_add_web_test(webgpu_188 webgpu three 140 scene/clustered-lights scene/device scene/lifecycle scene/materials)
sward_add_web_test(fallback_186 fallback three-0.186 30 scene/materials scene/props)
sward_add_web_test(webgl_186 webgl three-0.186 30 scene/lighting)
sward_add_web_test(fallback_187 fallback three-0.187 15 scene/materials)
sward_add_web_test(webgl_187 webgl three-0.187 15 scene/materials)
sward_add_web_test(parity webgl three 60 parity/)
sward_add_web_test(manual webgl three 30 manual/)
sward_add_web_test(native webgl three 30 native/)
sward_add_web_test(editor fallback three 40 editor/)
sward_add_web_test(package webgpu three 130 package/)
add_test(NAME web_wasm_is_fresh COMMAND ${CMAKE_COMMAND} -P ${PROJECT_SOURCE_DIR}/src/wasm/SourceHash.cmake)
