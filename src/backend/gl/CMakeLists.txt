# sward::gl, the OpenGL backend. src/ is not on its include path, so it can use only the core's public headers.
set(bundle ${PROJECT_SOURCE_DIR}/shaders/generated/glsl.json)
set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedGlsl.cmake)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/glsl.inc)
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DINPUT=${bundle} -DOUTPUT=${embedded} -P ${script}
  DEPENDS ${bundle} ${script})

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(sward_gl ${sources} ${embedded})
sward_configure_public_library(sward_gl gl)
set_target_properties(sward_gl PROPERTIES OUTPUT_NAME sward-gl)
target_include_directories(sward_gl PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(sward_gl PUBLIC sward::core)
