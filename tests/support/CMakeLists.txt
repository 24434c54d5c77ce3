add_library(sward_test_support STATIC null_backend.c random_input.c)
target_include_directories(sward_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(sward_test_support PUBLIC sward_common PkgConfig::CMOCKA)

add_subdirectory(gpu)
add_subdirectory(cli)
