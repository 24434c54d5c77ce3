#!/bin/sh
# Builds, installs and links Sward as a user would, in a temporary directory. $1 names the case, and CTest sets the
# environment: see CMakeLists.txt.
set -eu
SOURCE=$(cd "$(dirname "$0")/../.." && pwd)
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT
cd "$WORK"
export LC_ALL=C CMAKE_GENERATOR=Ninja
unset CMAKE_BUILD_TYPE LD_LIBRARY_PATH

fail() { echo "$*" >&2; exit 1; }

# The examples let the graphics drivers unload, which LeakSanitizer reports as leaks.
run_example() { ASAN_OPTIONS=detect_leaks=0 "$1"; }

# expect_pixels PPM_FILE 'LEFT TOP RIGHT BOTTOM' MIN_FRACTION CONDITION: more than MIN_FRACTION of the box's pixels must
# satisfy CONDITION. That is an awk expression of r, g, b and `edge`, which is true if green differs sharply from the
# previous pixel's, as it does between blades.
expect_pixels() {
  read -r left top right bottom <<END
$2
END
  width=$(head -n 1 "$1" | cut -d ' ' -f 2)
  tail -n +2 "$1" | od -An -v -tu1 -w3 -j $((3 * width * top)) -N $((3 * width * (bottom - top + 1))) |
    awk -v width="$width" -v left="$left" -v right="$right" -v min_fraction="$3" '
      { x = (NR - 1) % width; edge = ($2 - g) ^ 2 > 100; r = $1; g = $2; b = $3 }
      x >= left && x <= right { total++; passed += ('"$4"') }
      END { print passed / total; exit !(passed > min_fraction * total) }' || fail "$1: at most $3 of the box $2 satisfies $4"
}

GREEN='g > r && g > b'
expect_grass() { expect_pixels "$1" "$2" 0.5 "$GREEN" && expect_pixels "$1" "$2" 0.05 edge; }

expect_smallest() {
  rm -f smallest.ppm
  run_example "$1"
  expect_grass smallest.ppm "0 200 1023 400"
}

# The window shows sky, blades, and the turf at the horizon.
expect_gl_glfw() {
  rm -f glfw.ppm
  ASAN_OPTIONS=detect_leaks=0 xvfb-run --auto-servernum "$1" glfw.ppm
  expect_pixels glfw.ppm "0 0 1023 100" 0.99 'b > g && !edge'
  expect_pixels glfw.ppm "0 150 1023 156" 0.9 "$GREEN"
  expect_grass glfw.ppm "0 300 1023 500"
}

# expect_public_symbols core|gl|wgpu: standard input must list exactly the functions that the component's headers declare.
expect_public_symbols() {
  sort >exported
  case $1 in
    core) set -- ! -name json.h ! -name gl.h ! -name wgpu.h ;;
    *) set -- -name "$1.h" ;;
  esac
  find "$SOURCE/include/sward" -name '*.h' "$@" -exec sed -n 's/^SWARD_API[^(]*\(sward_[a-z0-9_]*\)(.*/\1/p' {} + |
    sort >declared
  diff declared exported || fail "the library's symbols (>) differ from the functions of its headers (<)"
}

# Copies the working tree's library sources to the directory $1. The copy has no .deps, and so no wgpu-native.
copy_sources() {
  mkdir "$1"
  (cd "$SOURCE" && cp -R CMakeLists.txt LICENSE cmake examples include looks shaders src tools "$WORK/$1")
}

case_examples() {
  expect_smallest "$BUILD/smallest"
  expect_gl_glfw "$BUILD/gl_glfw"
  run_example "$BUILD/split_screen"
  expect_grass split_screen.ppm "0 200 509 400"
  expect_grass split_screen.ppm "514 200 1023 400"
  expect_pixels split_screen.ppm "511 0 513 575" 0.999 "!($GREEN) && !edge"

  # Each lantern colours the blades below it, but not the sky.
  run_example "$BUILD/deferred"
  expect_pixels deferred.ppm "250 330 380 400" 0.5 'r > 120 && g > 2 * b'
  expect_pixels deferred.ppm "250 330 380 400" 0.2 edge
  expect_pixels deferred.ppm "480 250 570 275" 0.5 'r > 120 && r > 1.4 * g'
  expect_pixels deferred.ppm "720 290 840 340" 0.5 'g > 80 && b > r'
  expect_pixels deferred.ppm "0 0 1023 60" 0.99 'b > g && !edge'

  # Grass grows on the top and underneath, and the path is bare.
  run_example "$BUILD/planet"
  expect_grass planet.ppm "480 90 560 130"
  expect_grass planet.ppm "420 440 500 480"
  expect_pixels planet.ppm "478 290 496 320" 0.7 'r > g && g > b && !edge'
  expect_pixels planet.ppm "0 200 150 400" 0.99 'b >= g'
}

case_package() {
  cmake --install "$BUILD" --prefix "$WORK/first" >/dev/null
  mv first moved
  prefix=$WORK/moved
  ! grep -rlF -e "$SOURCE" -e "$WORK" "$prefix/$LIBDIR/cmake" "$prefix/$LIBDIR/pkgconfig" ||
    fail "the files above contain an absolute path"
  for component in core gl wgpu; do
    nm -g --defined-only "$prefix/$LIBDIR/libsward-$component.a" | awk 'NF == 3 && $3 !~ /^__/ { print $3 }' |
      expect_public_symbols $component
  done

  export PKG_CONFIG_PATH="$prefix/$LIBDIR/pkgconfig" CFLAGS="$SANITIZERS" CXXFLAGS="$SANITIZERS"
  flags="$(pkg-config --cflags sward) -Wall -Wextra -Werror -pedantic-errors -fsyntax-only"
  for header in "$prefix"/include/sward/*.h; do
    echo "#include <sward/${header##*/}>" >alone.c
    # shellcheck disable=SC2086 # Each flag is one argument.
    "$CC" -std=c11 $flags alone.c && c++ -std=c++11 $flags -x c++ alone.c || exit
  done

  cp -R "$SOURCE/examples/c" example
  cmake -S example -B with-cmake -DCMAKE_PREFIX_PATH="$prefix"
  cmake --build with-cmake --target smallest
  expect_smallest with-cmake/smallest
  # shellcheck disable=SC2046,SC2086 # Each flag is one argument.
  "$CC" $CFLAGS example/smallest.c example/canvas.c $(pkg-config --cflags --libs "sward = $VERSION") -o with-pc
  expect_smallest ./with-pc

  cmake -S "$SOURCE/tests/install/cxx" -B cxx -DCMAKE_PREFIX_PATH="$prefix" -DVERSION="$VERSION"
  cmake --build cxx
  [ "$(cxx/host)" = "$VERSION has 2 layers" ] || fail "the C++ host could not use sward::json"
}

# The repository is made from the working tree, so that uncommitted changes are tested too.
case_fetch() {
  copy_sources upstream
  export GIT_CONFIG_GLOBAL=/dev/null
  unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
  git -C upstream init --quiet --initial-branch main
  git -C upstream add .
  git -C upstream -c user.name=test -c user.email=test@example.invalid commit --quiet --message Sward

  cmake -S "$SOURCE/tests/install/fetch" -B host -DURL="file://$WORK/upstream" -DBUILD_SHARED_LIBS=ON \
    -DWEBGPU_INCLUDE="$WEBGPU_INCLUDE" -DWEBGPU_LIBRARY="$WEBGPU_LIBRARY"
  cmake --build host
  expect_smallest host/examples/smallest
  for component in core gl wgpu; do
    find host/_deps -name "libsward-$component.so" -exec nm -D --defined-only {} + | awk '{ print $3 }' |
      expect_public_symbols $component
  done
  cmake --install host --prefix "$WORK/prefix"
  [ ! -e prefix ] || fail "Sward added install rules to its host"

  cmake host -DSWARD_INSTALL=ON
  cmake --build host
  cmake --install host --prefix "$WORK/prefix"
  export PKG_CONFIG_PATH="$WORK/prefix/$LIBDIR/pkgconfig" LD_LIBRARY_PATH="$WORK/prefix/$LIBDIR:${WEBGPU_LIBRARY%/*}"
  # shellcheck disable=SC2046 # Each flag is one argument.
  "$CC" upstream/examples/c/smallest.c upstream/examples/c/canvas.c -I "$WEBGPU_INCLUDE" \
    $(pkg-config --cflags --libs sward) "$WEBGPU_LIBRARY" -o with-shared
  ldd with-shared | grep -q "libsward-wgpu.so.* => $WORK/prefix" || fail "the shared library was not installed"
  expect_smallest ./with-shared
}

# Uses sward::core and sward::gl through FetchContent, find_package and pkg-config, with WebGPU hidden from CMake.
case_core() {
  copy_sources upstream
  cmake -S "$SOURCE/tests/install/core" -B fetched -DSWARD_SOURCE="$WORK/upstream" -DSWARD_INSTALL=ON \
    -DCMAKE_FIND_ROOT_PATH="$WORK/empty" -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY \
    -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY
  cmake --build fetched
  cmake --install fetched --prefix "$WORK/prefix"
  ! find prefix -name '*wgpu*' | grep . || fail "a core-only build installed the files above"
  cmake -S "$SOURCE/tests/install/core" -B installed -DCMAKE_PREFIX_PATH="$WORK/prefix"
  cmake --build installed
  export PKG_CONFIG_PATH="$WORK/prefix/$LIBDIR/pkgconfig"
  # shellcheck disable=SC2046 # Each flag is one argument.
  "$CC" "$SOURCE/tests/install/core/server.c" $(pkg-config --cflags --libs sward-core) -o with-pc
  for program in fetched/server installed/server ./with-pc; do
    $program || fail "$program could not query the grass"
  done
  # shellcheck disable=SC2046 # Each flag is one argument.
  "$CC" upstream/examples/c/gl_glfw.c $(pkg-config --cflags --libs sward-gl glfw3 opengl) -o gl-with-pc
  expect_gl_glfw ./gl-with-pc
}

# A download whose checksum is wrong must not be installed. The stubs keep the script off the network.
case_checksum() {
  mkdir -p project/tools stubs
  cp "$SOURCE/tools/install_dependencies.sh" project/tools
  for client in micromamba mamba conda; do ln -s /bin/false stubs/$client; done
  # shellcheck disable=SC2016 # The variables are the stub's.
  printf '#!/bin/sh\nwhile [ "$1" != --output ]; do shift; done\nmkdir -p "${2%%/*}"\necho corrupt >"$2"\n' >stubs/curl
  for tool in apt-get sudo unzip; do ln -s /bin/true stubs/$tool; done
  chmod +x stubs/curl
  ! PATH=$WORK/stubs:$PATH project/tools/install_dependencies.sh native 2>log || fail "a corrupt archive was accepted"
  grep 'SHA-256 of wgpu-.*zip is .*, expected' log || fail "the error does not name the checksum: $(cat log)"
  [ -z "$(ls project/.deps)" ] || fail "the failed download left files in .deps"
}

# Linking a DLL needs only an import library, which is made from the symbols of the native wgpu-native.
case_mingw() {
  mingw=x86_64-w64-mingw32
  # MinGW also has some POSIX headers, so compiling would not detect them.
  allowed='assert|ctype|errno|float|inttypes|limits|math|stdarg|stdbool|stddef|stdint|stdio|stdlib|string|webgpu'
  ! grep -r '^#include <' "$SOURCE/include" "$SOURCE/src/core" "$SOURCE/src/backend" |
    grep -Ev "[</]($allowed)\.h>" || fail "the includes above are not ISO C headers"
  { echo EXPORTS && nm -D --defined-only "$WEBGPU_LIBRARY" | grep -o 'wgpu[A-Z].*'; } >wgpu.def
  $mingw-dlltool --input-def wgpu.def --dllname wgpu_native.dll --output-lib libwgpu_native.dll.a
  # Debian's MinGW GCC predates C23, so Clang compiles against its headers and libraries.
  cmake -S "$SOURCE" -B windows -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=clang-22 \
    -DCMAKE_C_COMPILER_TARGET=$mingw -DCMAKE_RC_COMPILER=$mingw-windres -DCMAKE_BUILD_TYPE=None \
    -DBUILD_SHARED_LIBS=ON -DSWARD_BUILD_APPS=OFF -DSWARD_BUILD_JSON=OFF -DSWARD_WERROR=ON \
    -DSWARD_WEBGPU_INCLUDE="$WEBGPU_INCLUDE" -DSWARD_WEBGPU_LIBRARY="$WORK/libwgpu_native.dll.a"
  cmake --build windows
  for component in core gl wgpu; do
    $mingw-objdump -p windows/libsward-$component.dll | sed -n '/Name Pointer\] Table/,/^$/s/^.*[0-9]\] //p' |
      expect_public_symbols $component
  done
}

case_archive() {
  cpack --config "$BUILD/CPackConfig.cmake" -B "$WORK" -G TGZ
  mkdir -p 'with space' bin
  tar -xf sward-"$VERSION"-*.tar.gz -C 'with space' --strip-components 1
  for program in sward sward-bench; do
    ldd "with space/bin/$program" | grep -q 'libwgpu_native.so => .*with space' ||
      fail "$program does not load the bundled wgpu-native"
  done
  ln -s "$WORK/with space/bin/sward" bin
  PATH=$WORK/bin:$PATH
  cd /
  sward render --size 64x36 --msaa 1 --json -o "$WORK/out.png" | grep -q '"plants": [1-9]' || fail "sward drew no plants"
}

"case_$1"
