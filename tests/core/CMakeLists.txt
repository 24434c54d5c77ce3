sward_add_tests(sward_test_support)
target_compile_definitions(core_edits PRIVATE EDITS_VERSION_1="${PROJECT_SOURCE_DIR}/tests/fuzz/seeds/edits/version-1.bin")
target_compile_definitions(core_edit_composition PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
