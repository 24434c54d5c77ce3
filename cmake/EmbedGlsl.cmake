# cmake -DINPUT=FILE -DOUTPUT=FILE -P EmbedGlsl.cmake
# Writes a GLSL bundle of tools/shadergen as C. GLSL_DECLARATIONS holds the strings. Each element of GLSL_SHADERS has a
# `name`, and the `indices` of its declarations followed by -1.
cmake_minimum_required(VERSION 4.4)

file(READ ${INPUT} bundle)
if(NOT bundle MATCHES "^{\"declarations\": \\[(.*)\n\\], \"shaders\": {(.*)}}\n$")
  message(FATAL_ERROR "${INPUT} is not a GLSL bundle")
endif()
set(declarations "${CMAKE_MATCH_1}")
string(REGEX REPLACE "(\"[^\"]+\"): \\[([0-9,]+)\\]" "{\\1, (const short[]){\\2,-1}}" shaders "${CMAKE_MATCH_2}")
file(WRITE ${OUTPUT} "#ifdef __GNUC__
#pragma GCC diagnostic ignored \"-Woverlength-strings\"
#endif
static const char *const GLSL_DECLARATIONS[] = {${declarations}};
static const struct {
  const char *name;
  const short *indices;
} GLSL_SHADERS[] = {${shaders}};
")
