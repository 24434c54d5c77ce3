# The fuzzers. libFuzzer requires Clang, so they are built by the `fuzz` preset, which sets SWARD_FUZZ. A sanitizer
# build with any compiler runs that preset as a sub-build, and each fuzzer briefly as a test. For a long run:
#
#   cmake --workflow fuzz
#   build-fuzz/fuzz_edits -max_total_time=600 NEW_CORPUS_DIRECTORY tests/fuzz/seeds/edits
set(fuzzers ascii edits params raw)
set(test_run_counts 50000 5000 2000 50000)
set(include_directories ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/apps)

if(SWARD_FUZZ)
  # Only the parsers of apps/ are compiled, so that the fuzzers need neither GDAL nor WebGPU.
  add_library(fuzz_parsers STATIC
    ${PROJECT_SOURCE_DIR}/apps/io/raster/esri_ascii.c
    ${PROJECT_SOURCE_DIR}/apps/common/raw_heightmap.c)
  target_include_directories(fuzz_parsers PUBLIC ${include_directories})
  target_link_libraries(fuzz_parsers PUBLIC sward::json)
  foreach(fuzzer IN LISTS fuzzers)
    add_executable(fuzz_${fuzzer} fuzz_${fuzzer}.c)
    target_link_libraries(fuzz_${fuzzer} PRIVATE fuzz_parsers)
    target_link_options(fuzz_${fuzzer} PRIVATE -fsanitize=fuzzer)
  endforeach()
  return()
endif()

# Compiling the entry points in the main build too puts them in compile_commands.json, for clang-tidy.
list(TRANSFORM fuzzers REPLACE ".+" "fuzz_\\0.c" OUTPUT_VARIABLE sources)
add_library(fuzz_entry_points OBJECT ${sources})
target_include_directories(fuzz_entry_points PRIVATE ${include_directories})
target_link_libraries(fuzz_entry_points PRIVATE sward::core)
if(NOT SWARD_SANITIZE)
  return()
endif()

include(ExternalProject)
set(fuzz_build_directory ${CMAKE_CURRENT_BINARY_DIR}/build)
ExternalProject_Add(fuzzers
  SOURCE_DIR ${PROJECT_SOURCE_DIR}
  BINARY_DIR ${fuzz_build_directory}
  CONFIGURE_COMMAND ${CMAKE_COMMAND} --preset fuzz -S <SOURCE_DIR> -B <BINARY_DIR> --log-level=WARNING
  BUILD_COMMAND ${CMAKE_COMMAND} --build <BINARY_DIR>
  BUILD_ALWAYS ON
  INSTALL_COMMAND "")
foreach(fuzzer run_count IN ZIP_LISTS fuzzers test_run_counts)
  # The seeds are passed as files, because libFuzzer writes new inputs into a corpus directory.
  file(GLOB seeds CONFIGURE_DEPENDS seeds/${fuzzer}/*)
  list(JOIN seeds , seeds)
  add_test(NAME fuzz_${fuzzer}
    COMMAND ${fuzz_build_directory}/fuzz_${fuzzer} -seed=1 -runs=${run_count} -verbosity=0 -seed_inputs=${seeds})
endforeach()
