# sward::json is optional for the library, but the programs require it.
if(SWARD_BUILD_APPS)
  set(requirement REQUIRED)
else()
  set(requirement "")
endif()
find_package(PkgConfig ${requirement})
if(PKG_CONFIG_FOUND)
  pkg_check_modules(JANSSON ${requirement} IMPORTED_TARGET GLOBAL jansson)
endif()
if(NOT JANSSON_FOUND)
  message(STATUS "Sward: Jansson was not found, so sward::json is not built")
  return()
endif()

add_library(sward_json read.c write.c)
sward_configure_public_library(sward_json json)
target_link_libraries(sward_json
  PUBLIC sward::core
  PRIVATE $<BUILD_INTERFACE:PkgConfig::JANSSON> $<INSTALL_INTERFACE:sward::jansson>)
