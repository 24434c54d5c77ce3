# Loads rasters and models, and builds terrain from them. It needs no GPU.
pkg_check_modules(GDAL REQUIRED IMPORTED_TARGET GLOBAL gdal)
pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET GLOBAL assimp>=5.1)
pkg_check_modules(OPENEXR REQUIRED IMPORTED_TARGET GLOBAL OpenEXR>=3.1)
pkg_check_modules(DECODERS REQUIRED IMPORTED_TARGET GLOBAL draco proj stb)
find_library(SWARD_MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)
find_library(SWARD_SQUISH_LIBRARY squish REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(sward_io STATIC ${sources})
set_target_properties(sward_io PROPERTIES CXX_STANDARD 23 CXX_SCAN_FOR_MODULES OFF)
target_compile_definitions(sward_io PUBLIC _DEFAULT_SOURCE)
# Without this, GCC does not vectorise loops that compare floats.
target_compile_options(sward_io PRIVATE -fno-trapping-math)
target_link_libraries(sward_io PUBLIC sward_common PkgConfig::JANSSON)
target_link_libraries(sward_io PRIVATE PkgConfig::ASSIMP PkgConfig::GDAL PkgConfig::OPENEXR PkgConfig::DECODERS
  ${SWARD_MESHOPTIMIZER_LIBRARY} ${SWARD_SQUISH_LIBRARY})
