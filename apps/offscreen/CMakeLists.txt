file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(sward_offscreen STATIC ${sources})
sward_embed_text(sward_offscreen offscreen ground.wgsl)
target_link_libraries(sward_offscreen PUBLIC sward_gpu)
target_compile_definitions(sward_offscreen PRIVATE _XOPEN_SOURCE=700) # for M_PI
