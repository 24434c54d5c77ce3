add_executable(compile_wgsl compile_wgsl.c)
set_target_properties(compile_wgsl PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(compile_wgsl PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(compile_wgsl PRIVATE sward_gpu)

add_test(NAME docs_code
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${CMAKE_C_COMPILER} ${SWARD_WEBGPU_INCLUDE} $<TARGET_FILE:compile_wgsl>)
add_test(NAME docs_reference COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_reference.sh $<TARGET_FILE:sward_cli>)
