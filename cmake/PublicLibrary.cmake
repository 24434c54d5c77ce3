# Configures `target` as the public library sward::`name`. Only the symbols marked SWARD_API are visible.
function(sward_configure_public_library target name)
  add_library(sward::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    C_VISIBILITY_PRESET hidden
    POSITION_INDEPENDENT_CODE ON
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  # On Windows, dllexport in a static library would add its symbols to the exports of the program that links it.
  if(BUILD_SHARED_LIBS OR NOT WIN32)
    target_compile_definitions(${target} PRIVATE SWARD_EXPORTING)
  endif()
endfunction()
