sward_add_tests(sward_gpu_test_support)

# Each program runs on WebGPU as gpu_NAME and on OpenGL as gpu_NAME_gl, except for those that are specific to one API.
# gpu_reference_match checks the turf's calibration, which no backend affects.
get_directory_property(webgpu_tests TESTS)
set(gl_only_tests ${webgpu_tests})
list(FILTER gl_only_tests INCLUDE REGEX ^gpu_gl_)
list(REMOVE_ITEM webgpu_tests ${gl_only_tests})
set_property(TEST ${webgpu_tests} APPEND PROPERTY ENVIRONMENT SWARD_BACKEND=webgpu)
set_property(TEST ${gl_only_tests} APPEND PROPERTY ENVIRONMENT SWARD_BACKEND=gl)
list(REMOVE_ITEM webgpu_tests gpu_backend gpu_custom_shading gpu_reference_match)
sward_repeat_tests_on_gl(${webgpu_tests})

# On llvmpipe and lavapipe these tests spend most of their time compiling shaders with LLVM, so its optimiser is
# disabled. gpu_reference_match and gpu_budget keep it, because they process whole budgets of plants. Other drivers
# ignore this.
get_directory_property(compile_bound_tests TESTS)
list(FILTER compile_bound_tests EXCLUDE REGEX "reference_match|budget")
set_property(TEST ${compile_bound_tests} APPEND PROPERTY ENVIRONMENT GALLIVM_PERF=nopt)
