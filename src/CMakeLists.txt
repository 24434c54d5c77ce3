# sward::core, which depends on libm alone.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(scripts ${PROJECT_SOURCE_DIR}/cmake)
file(GLOB looks CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/looks/*.json)
add_custom_command(OUTPUT ${generated}/presets.inc
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${generated}/presets.inc -DLOOKS=${PROJECT_SOURCE_DIR}/looks -DDEFAULT=meadow
          -P ${scripts}/GeneratePresets.cmake
  DEPENDS ${looks} ${scripts}/GeneratePresets.cmake)
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*.wgsl)
add_custom_command(OUTPUT ${generated}/shaders.inc
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${generated}/shaders.inc -DSHADERS=${PROJECT_SOURCE_DIR}/shaders
          -P ${scripts}/EmbedShaders.cmake
  DEPENDS ${shaders} ${scripts}/EmbedShaders.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.c)
add_library(sward_core ${sources} ${generated}/presets.inc ${generated}/shaders.inc)
sward_configure_public_library(sward_core core)
target_include_directories(sward_core
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${generated})
target_compile_definitions(sward_core PRIVATE SWARD_VERSION="${PROJECT_VERSION}")
target_compile_options(sward_core PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-fno-math-errno -fno-trapping-math>)
target_link_libraries(sward_core PUBLIC $<$<NOT:$<PLATFORM_ID:Windows>>:m>)
set_target_properties(sward_core PROPERTIES OUTPUT_NAME sward-core)
