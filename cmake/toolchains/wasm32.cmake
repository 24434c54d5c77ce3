# Cross-compiles to WebAssembly with Clang 22, LLD and wasi-libc. The `wasm` preset selects this file.
set(CMAKE_SYSTEM_NAME WASI)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang-22)
# Debian installs wasi-libc under this name, which Clang calls deprecated in favour of wasm32-wasip1.
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
# Every browser that has WebGPU has WebAssembly SIMD.
set(CMAKE_C_FLAGS_INIT "-msimd128 -Wno-deprecated")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
