sward_add_tests(sward_bench sward_cli_test_support)

add_dependencies(bench_program sward-bench)
target_compile_definitions(bench_program PRIVATE
  SWARD_BENCH_PROGRAM="$<TARGET_FILE:sward-bench>"
  SWARD_BASELINE_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}/baseline")
