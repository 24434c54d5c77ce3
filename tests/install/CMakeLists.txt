foreach(case examples package fetch core checksum mingw archive)
  add_test(NAME install_${case} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${case})
  set_property(TEST install_${case} PROPERTY ENVIRONMENT
    BUILD=${PROJECT_BINARY_DIR} VERSION=${PROJECT_VERSION} LIBDIR=${CMAKE_INSTALL_LIBDIR}
    WEBGPU_INCLUDE=${SWARD_WEBGPU_INCLUDE} WEBGPU_LIBRARY=${SWARD_WEBGPU_LIBRARY}
    CC=${CMAKE_C_COMPILER} SANITIZERS=$<$<BOOL:${SWARD_SANITIZE}>:-fsanitize=address,undefined>)
endforeach()
# Both write the build directory's install_manifest.txt.
set_tests_properties(install_package install_archive PROPERTIES RESOURCE_LOCK install_manifest)

# Compiling this program in the main build too puts it in compile_commands.json, for clang-tidy.
add_library(install_core_server OBJECT core/server.c)
target_link_libraries(install_core_server PRIVATE sward::core)
