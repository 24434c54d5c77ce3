file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(sward_bench STATIC ${sources})
sward_embed_text(sward_bench bench scene_renderer.wgsl turf.wgsl ${PROJECT_SOURCE_DIR}/bench/baselines/scene.json)
target_compile_definitions(sward_bench PUBLIC _XOPEN_SOURCE=700)
target_link_libraries(sward_bench PUBLIC sward_gpu sward::json PkgConfig::JANSSON)

add_executable(sward-bench main.c)
target_link_libraries(sward-bench PRIVATE sward_bench)

# So that the program runs on any machine that it is copied to, with wgpu-native beside it.
set_target_properties(sward-bench PROPERTIES BUILD_RPATH $ORIGIN)
find_library(SWARD_JANSSON_ARCHIVE libjansson.a)
if(SWARD_JANSSON_ARCHIVE AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_link_options(sward-bench PRIVATE LINKER:--whole-archive,${SWARD_JANSSON_ARCHIVE},--no-whole-archive,--as-needed)
endif()
