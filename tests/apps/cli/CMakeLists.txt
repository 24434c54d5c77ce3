sward_add_tests(sward_cli_test_support)
target_sources(cli_auto_camera PRIVATE ${PROJECT_SOURCE_DIR}/apps/cli/auto_camera/terrain.c)
