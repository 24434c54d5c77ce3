find_package(X11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(sward_cli_test_support STATIC ${sources})
target_compile_definitions(sward_cli_test_support
  PUBLIC SWARD_PROGRAM="$<TARGET_FILE:sward_cli>"
         SWARD_SHARED_DATA="${PROJECT_SOURCE_DIR}/../shared/data" _GNU_SOURCE)
target_include_directories(sward_cli_test_support PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(sward_cli_test_support PUBLIC sward_io sward::json PkgConfig::GDAL PkgConfig::OPENEXR
  PkgConfig::CMOCKA X11::X11 ${CMAKE_DL_LIBS})
add_dependencies(sward_cli_test_support sward_cli)
