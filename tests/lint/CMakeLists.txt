# Registers each linter of tools/lint.sh as a test with the label `lint`. The cost makes them run first.
option(SWARD_LINT "Run the linters as tests" OFF)
if(SWARD_LINT)
  foreach(linter clang_format clang_tidy dependencies eslint prettier shellcheck tsc wgsl)
    add_test(NAME lint_${linter} COMMAND ${PROJECT_SOURCE_DIR}/tools/lint.sh ${linter} ${PROJECT_BINARY_DIR})
    set_tests_properties(lint_${linter} PROPERTIES LABELS lint COST 1000)
  endforeach()
endif()
