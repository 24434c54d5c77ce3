# Ties the committed web/sward.wasm to the sources that it was compiled from, by a hash that the module contains.
#
#   cmake -DOUTPUT=source_hash.c -P SourceHash.cmake   writes the hash as a C string
#   cmake -P SourceHash.cmake                          fails if web/sward.wasm contains a different hash
#
# The hash covers sources only, so the check needs no WebAssembly compiler and gives the same answer on every machine.
cmake_minimum_required(VERSION 4.4)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../..)
file(GLOB_RECURSE sources RELATIVE ${root}
  ${root}/include/sward/*.h ${root}/src/core/*.[ch] ${root}/src/wasm/* ${root}/shaders/*.wgsl ${root}/looks/*.json
  ${root}/cmake/Generate*.cmake ${root}/cmake/toolchains/wasm32.cmake ${root}/tools/shadergen/*)
set(manifest "")
foreach(source IN LISTS sources)
  file(SHA256 ${root}/${source} file_hash)
  string(APPEND manifest "${file_hash} ${source}\n")
endforeach()
string(SHA256 hash "${manifest}")
set(marker "sward-sources-${hash}")

if(DEFINED OUTPUT)
  file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "[[gnu::used, gnu::retain]] static const char SOURCE_HASH[] = \"${marker}\";\n")
else()
  file(STRINGS ${root}/web/sward.wasm matches REGEX ${marker})
  if(NOT matches)
    message(FATAL_ERROR "web/sward.wasm was compiled from different sources: run `make wasm` and commit it")
  endif()
endif()
