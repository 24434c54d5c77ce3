include(EmbedText)
find_package(PkgConfig REQUIRED)

# Libraries, in dependency order.
add_subdirectory(common)
add_subdirectory(gpu)
add_subdirectory(renderer)
add_subdirectory(offscreen)
add_subdirectory(io)

# Programs. None links another.
add_subdirectory(cli)
add_subdirectory(bench)
add_subdirectory(measure)
