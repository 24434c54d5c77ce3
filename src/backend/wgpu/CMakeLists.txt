# sward::wgpu, the WebGPU backend. src/ is not on its include path, so it can use only the core's public headers.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(sward_wgpu ${sources})
sward_configure_public_library(sward_wgpu wgpu)
set_target_properties(sward_wgpu PROPERTIES OUTPUT_NAME sward-wgpu)
target_link_libraries(sward_wgpu PUBLIC
  sward::core $<BUILD_INTERFACE:${SWARD_WEBGPU_TARGET}> $<INSTALL_INTERFACE:sward::webgpu>)

# sward::sward is the core and this backend together.
add_library(sward INTERFACE)
add_library(sward::sward ALIAS sward)
target_link_libraries(sward INTERFACE sward::wgpu sward::core)
