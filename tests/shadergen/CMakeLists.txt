# Tests tools/shadergen, and checks that the headers that it generates are current. Both need the npm packages.
if(SWARD_WEB_TESTS)
  find_program(SWARD_NODE node REQUIRED)
  add_test(NAME shadergen_current COMMAND ${SWARD_NODE} ${PROJECT_SOURCE_DIR}/tools/shadergen/main.ts --check)
  add_test(NAME shadergen_translation COMMAND ${SWARD_NODE} --test ${CMAKE_CURRENT_SOURCE_DIR}/*.test.js)
  set_tests_properties(shadergen_translation PROPERTIES ENVIRONMENT CC=${CMAKE_C_COMPILER})
endif()
