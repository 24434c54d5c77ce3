# The command line's renderer: sky, ground, shadow maps and tone mapping around a field.
file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB shaders CONFIGURE_DEPENDS shaders/*.wgsl)
add_library(sward_renderer STATIC ${sources})
sward_embed_text(sward_renderer renderer ${shaders})
target_link_libraries(sward_renderer PUBLIC sward_gpu)
