# cmake -DOUTPUT=FILE -DSHADERS=DIRECTORY -P EmbedShaders.cmake
# Writes every WGSL file under SHADERS as a C array, without comments, indentation and blank lines.
# `lib/wind.wgsl` becomes `lib_wind_wgsl`.
cmake_minimum_required(VERSION 4.4)

file(GLOB_RECURSE paths RELATIVE ${SHADERS} ${SHADERS}/*.wgsl)
foreach(path ${paths})
  file(READ ${SHADERS}/${path} code)
  string(REGEX REPLACE " *//[^\n]*" "" code "${code}")
  string(REGEX REPLACE "\n[ \r\n]+" "\n" code "${code}")
  string(HEX "${code}" bytes)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(MAKE_C_IDENTIFIER ${path} identifier)
  string(APPEND arrays "static const char ${identifier}[] = {${bytes}0};\n")
endforeach()
file(WRITE ${OUTPUT} "${arrays}")
