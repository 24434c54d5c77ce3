# The rules for `cmake --install` and CPack. Every installed path is relative, so the installed tree is relocatable.
include(CMakePackageConfigHelpers)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/sward)
set(staging_directory ${PROJECT_BINARY_DIR}/package)
set(rpath_origin $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
# A bundled wgpu-native goes in Sward's own directories, so that it overwrites no other copy.
set(webgpu_library_directory ${CMAKE_INSTALL_LIBDIR}/sward)
set(webgpu_include_directory ${CMAKE_INSTALL_INCLUDEDIR}/sward/wgpu-native)
set(webgpu_library_name "")

# Installs the library sward_`component` and the CMake file that imports it.
function(sward_install_component component)
  set(target sward_${component})
  install(TARGETS ${target} EXPORT sward-${component}-targets)
  install(EXPORT sward-${component}-targets NAMESPACE sward:: DESTINATION ${package_directory})
  if(NOT BUILD_SHARED_LIBS AND CMAKE_EXECUTABLE_FORMAT STREQUAL ELF AND NOT CMAKE_INTERPROCEDURAL_OPTIMIZATION)
    install(CODE "
      include(\"${CMAKE_CURRENT_FUNCTION_LIST_DIR}/LocalizeSymbols.cmake\")
      get_filename_component(directory \"${CMAKE_INSTALL_LIBDIR}\" ABSOLUTE BASE_DIR \"\${CMAKE_INSTALL_PREFIX}\")
      sward_localize_hidden_symbols(\"\$ENV{DESTDIR}\${directory}/$<TARGET_FILE_NAME:${target}>\"
                                    \"${CMAKE_LINKER}\" \"${CMAKE_OBJCOPY}\" \"${CMAKE_AR}\")")
  endif()
endfunction()

# Installs the pkg-config file `name`.pc. Each keyword sets the field of the same name.
function(sward_install_pkg_config name)
  cmake_parse_arguments(PARSE_ARGV 1 pc "" "DESCRIPTION;REQUIRES;CFLAGS;LIBS" "")
  file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/sward.pc.in ${staging_directory}/${name}.pc @ONLY)
  install(FILES ${staging_directory}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

sward_install_component(core)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/sward TYPE INCLUDE REGEX "/(gl|json|wgpu)\\.h$" EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
sward_install_pkg_config(sward-core DESCRIPTION "Sward without a GPU backend"
  CFLAGS [[-I${includedir}]] LIBS [[-L${libdir} -lsward-core -lm]])

if(TARGET sward_wgpu)
  install(TARGETS sward EXPORT sward-wgpu-targets)
  sward_install_component(wgpu)
  set_target_properties(sward_wgpu PROPERTIES INSTALL_RPATH "${rpath_origin};${rpath_origin}/sward")
  install(FILES ${PROJECT_SOURCE_DIR}/include/sward/wgpu.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/sward)
  set(wgpu_cflags [[-I${includedir}]])
  set(wgpu_libs [[-L${libdir} -lsward-wgpu]])
  if(SWARD_BUNDLES_WEBGPU)
    cmake_path(GET SWARD_WEBGPU_LIBRARY FILENAME webgpu_library_name)
    file(REAL_PATH ${SWARD_WEBGPU_LIBRARY} webgpu_library_path)
    install(FILES ${webgpu_library_path} DESTINATION ${webgpu_library_directory} RENAME ${webgpu_library_name})
    install(FILES ${SWARD_WEBGPU_INCLUDE}/webgpu.h ${SWARD_WEBGPU_INCLUDE}/wgpu.h
            DESTINATION ${webgpu_include_directory} OPTIONAL)
    string(APPEND wgpu_cflags [[ -I${includedir}/sward/wgpu-native]])
    string(APPEND wgpu_libs [[ -L${libdir}/sward -Wl,-rpath,${libdir}/sward -lwgpu_native]])
  endif()
  sward_install_pkg_config(sward-wgpu DESCRIPTION "Sward's WebGPU backend"
    REQUIRES "sward-core = ${PROJECT_VERSION}" CFLAGS "${wgpu_cflags}" LIBS "${wgpu_libs}")
  sward_install_pkg_config(sward DESCRIPTION "${PROJECT_DESCRIPTION}" REQUIRES "sward-wgpu = ${PROJECT_VERSION}")
endif()

if(TARGET sward_gl)
  sward_install_component(gl)
  set_target_properties(sward_gl PROPERTIES INSTALL_RPATH ${rpath_origin})
  install(FILES ${PROJECT_SOURCE_DIR}/include/sward/gl.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/sward)
  sward_install_pkg_config(sward-gl DESCRIPTION "Sward's OpenGL backend"
    REQUIRES "sward-core = ${PROJECT_VERSION}" CFLAGS [[-I${includedir}]] LIBS [[-L${libdir} -lsward-gl]])
endif()

if(TARGET sward_json)
  sward_install_component(json)
  set_target_properties(sward_json PROPERTIES INSTALL_RPATH ${rpath_origin})
  install(FILES ${PROJECT_SOURCE_DIR}/include/sward/json.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/sward)
endif()

if(SWARD_BUILD_APPS)
  file(RELATIVE_PATH lib_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(sward_cli sward-bench PROPERTIES
    INSTALL_RPATH "${rpath_origin}/${lib_from_bin};${rpath_origin}/${lib_from_bin}/sward")
  install(TARGETS sward_cli sward-bench)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/looks DESTINATION ${CMAKE_INSTALL_DATADIR}/sward)
endif()

configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/sward-config.cmake.in ${staging_directory}/sward-config.cmake
  INSTALL_DESTINATION ${package_directory} PATH_VARS webgpu_library_directory webgpu_include_directory)
write_basic_package_version_file(${staging_directory}/sward-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${staging_directory}/sward-config.cmake ${staging_directory}/sward-config-version.cmake
        DESTINATION ${package_directory})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_FILE_NAME sward-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  include(CPack)
endif()
