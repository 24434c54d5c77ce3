# Tests of sward::gl from a host that calls OpenGL directly. tests/gpu checks the grass itself on every backend.
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
add_library(sward_test_gl_host STATIC host.c host_state.c)
target_link_libraries(sward_test_gl_host PUBLIC sward::gl sward_test_support OpenGL::OpenGL OpenGL::EGL)
sward_add_tests(sward_test_gl_host)
target_include_directories(gl_glsl PRIVATE $<TARGET_PROPERTY:sward_gl,BINARY_DIR>)

# Mesa offers the oldest supported versions, and desktop OpenGL uses the packing polyfills.
# The pictures are small, so optimising the shaders would take longer than running them.
get_directory_property(tests TESTS)
set_property(TEST ${tests} PROPERTY ENVIRONMENT
  GALLIVM_PERF=nopt MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLES_VERSION_OVERRIDE=3.0
  MESA_EXTENSION_OVERRIDE=-GL_ARB_shading_language_packing)
