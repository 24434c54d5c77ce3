pkg_check_modules(CGLM REQUIRED cglm)

# Static archives are preferred, so that sward-bench runs on a machine without these libraries.
find_package(PNG REQUIRED)
find_library(SWARD_PNG_LIBRARY NAMES libpng16.a png16 png REQUIRED)
find_library(SWARD_ZLIB_LIBRARY NAMES libz.a z REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(sward_common STATIC ${sources})
target_compile_definitions(sward_common PRIVATE _XOPEN_SOURCE=700)
target_include_directories(sward_common PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_include_directories(sward_common SYSTEM PUBLIC ${CGLM_INCLUDE_DIRS} ${PNG_INCLUDE_DIRS})
target_link_libraries(sward_common PUBLIC sward::core ${SWARD_PNG_LIBRARY} ${SWARD_ZLIB_LIBRARY} m)
