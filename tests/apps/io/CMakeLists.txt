sward_add_tests(sward_cli_test_support)
target_sources(io_terrain PRIVATE ${PROJECT_SOURCE_DIR}/apps/cli/auto_camera/terrain.c)
