file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(sward_gpu_test_support STATIC ${sources})
target_link_libraries(sward_gpu_test_support PUBLIC sward_test_support sward_offscreen sward::json)
