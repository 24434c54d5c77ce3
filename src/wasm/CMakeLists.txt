# Links the core and its JavaScript bindings into web/sward.wasm. That file is committed, so that installing the npm
# package from git needs no C compiler.

# The script runs at every build, and rewrites its output only when the hash changes.
set(hash_source ${CMAKE_CURRENT_BINARY_DIR}/source_hash.c)
add_custom_target(sward_wasm_source_hash BYPRODUCTS ${hash_source}
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${hash_source} -P ${CMAKE_CURRENT_SOURCE_DIR}/SourceHash.cmake)

file(GLOB bindings CONFIGURE_DEPENDS *.c)
add_executable(sward_wasm ${bindings} ${hash_source} $<TARGET_OBJECTS:sward::core>)
set_target_properties(sward_wasm PROPERTIES OUTPUT_NAME sward SUFFIX .wasm C_VISIBILITY_PRESET hidden)
target_include_directories(sward_wasm PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_options(sward_wasm PRIVATE
  -mexec-model=reactor
  # Clang would run any wasm-opt on the PATH, which would make the output depend on the machine.
  --no-wasm-opt
  # Exports what is marked SWARD_API or SWW_EXPORT, and the allocator.
  LINKER:--export-dynamic,--export=malloc,--export=free
  # With the stack at the lowest addresses, an overflow traps. Below 2 GiB, addresses are positive in JavaScript.
  LINKER:--stack-first,-z,stack-size=524288,--max-memory=2147483648
  LINKER:--strip-all)

# The package has a size limit.
target_compile_options(sward_core PRIVATE -Os)

# Copying the file would make it executable.
add_custom_target(sward_wasm_publish ALL
  COMMAND ${CMAKE_COMMAND} -E cat $<TARGET_FILE:sward_wasm> > ${PROJECT_SOURCE_DIR}/web/sward.wasm)
