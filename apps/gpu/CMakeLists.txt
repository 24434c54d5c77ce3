file(GLOB sources CONFIGURE_DEPENDS *.c webgpu/*.c)
add_library(sward_gpu STATIC ${sources})
sward_embed_text(sward_gpu gpu webgpu/conventions.wgsl)
target_compile_definitions(sward_gpu PRIVATE _XOPEN_SOURCE=700 SWARD_SANITIZE=$<BOOL:${SWARD_SANITIZE}>)
target_link_libraries(sward_gpu PUBLIC sward_common sward::sward)

# Only the headers of OpenGL and EGL are needed, because their functions are loaded at run time.
find_path(SWARD_EGL_INCLUDE EGL/egl.h)
find_path(SWARD_GL_INCLUDE GL/glcorearb.h)
if(SWARD_EGL_INCLUDE AND SWARD_GL_INCLUDE AND TARGET sward::gl)
  file(GLOB gl_sources CONFIGURE_DEPENDS gl/*.c)
  target_sources(sward_gpu PRIVATE ${gl_sources})
  target_compile_definitions(sward_gpu PUBLIC SWARD_APPS_HAVE_GL)
  target_include_directories(sward_gpu SYSTEM PUBLIC ${SWARD_EGL_INCLUDE} ${SWARD_GL_INCLUDE})
  target_link_libraries(sward_gpu PUBLIC sward::gl ${CMAKE_DL_LIBS})
else()
  message(NOTICE "Sward: the programs are built without `--backend gl`, which needs sward::gl, EGL/egl.h and "
                 "GL/glcorearb.h.")
endif()
