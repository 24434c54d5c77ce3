#!/bin/sh
# Installs the missing dependencies of each group that is named. It requires GCC 16, CMake 4.4 and Node.js 26, which
# Debian 12 does not package.
#
#   native   the libraries and programs
#   web      the three.js package and the editor
#   wasm     compiling the core to wasm
#   gallery  converting the manual's images
#   format   the formatters
#   lint     the linters, and what they need to configure the build
#   test     the linters and every test
set -eu
cd "$(dirname "$0")/.."

# Debian packages. PACKAGE:COMMAND is skipped if COMMAND is on the PATH, wherever it came from.
NATIVE_PACKAGES='libc6-dev ninja-build:ninja pkg-config:pkg-config libassimp-dev libcglm-dev libcmocka-dev libgdal-dev
  libglfw3-dev libjansson-dev libopenexr-dev libpng-dev libstb-dev libx11-dev libvulkan1 mesa-vulkan-drivers libegl-dev
  libgl-dev libopengl-dev libegl-mesa0 libgl1-mesa-dri libdraco-dev libmeshoptimizer-dev libproj-dev libsquish-dev'
WASM_PACKAGES='ninja-build:ninja clang-22 lld-22 wasi-libc libclang-rt-22-dev-wasm32'
GALLERY_PACKAGES='imagemagick:convert'
FORMAT_PACKAGES='clang-format-22'
LINT_PACKAGES="$FORMAT_PACKAGES clang-tidy-22 shellcheck:shellcheck"
TEST_PACKAGES='git:git clang-22 libclang-rt-22-dev chromium:chromium xvfb:Xvfb xdotool:xdotool xauth:xauth
  gcc-mingw-w64-x86-64:x86_64-w64-mingw32-gcc gltfpack:gltfpack draco:draco_encoder'

WGPU_VERSION=27.0.4.0
WEBGPU_HEADERS_VERSION=0.0.0.2024.11.12.bac5208
WGPU_RELEASES=${SWARD_WGPU_RELEASES:-https://github.com/gfx-rs/wgpu-native/releases/download}
WGPU_DIRECTORY=.deps/wgpu

MESA_VERSION=26.2.3
MESA_DIRECTORY=$PWD/.deps/mesa

# The SHA-256 of each release archive of wgpu-native, and of each file taken from conda-forge's linux-64 packages.
CHECKSUMS='
271481ef76fbf3ea09631a6079e9493636ecf813cd9c92306c44a1a452991ba1 wgpu-linux-x86_64-release.zip
a2f22248200997b69373273b10d50a58164f6ed840877289f3e46bff317b134e wgpu-linux-aarch64-release.zip
660fe9be59b555ec1d7c839e5cf8b6c71762938af61ab444a7a58dd87970dba2 wgpu-macos-x86_64-release.zip
15367c26fdbe6892db35007d39f3883593384e777360b70e6bd704cb5dedde53 wgpu-macos-aarch64-release.zip
77d34524b770ee1806b86a668cc9d8cbf85c7e8782478dfe2e1181bb0c2807d9 libwgpu_native.so
a6fccf7f9f2fa674d1adfe4f6ea89784a876395b2307bfc2b06f2e77cf6cf356 webgpu.h
5992f92177974871c53dfd21a901afacae9ca4c031b18dc08d3ec23bc035811f wgpu.h'

log_message() { echo "install_dependencies.sh: $*" >&2; }
fail() { log_message "$@"; exit 1; }
has_command() { command -v "$1" >/dev/null 2>&1; }
require_command() { has_command "$1" || fail "the command $1 was not found: install $2"; }

run_as_root() {
  if [ "$(id -u)" -eq 0 ]; then "$@"
  elif has_command sudo; then sudo "$@"
  else fail "sudo was not found. As root, run: apt-get update && apt-get install$missing_packages"
  fi
}

is_package_installed() {
  case $1 in
    *:*) has_command "${1#*:}" ;;
    *) dpkg-query --show --showformat='${Architecture} ${db:Status-Status}\n' "$1" 2>/dev/null |
      grep -qxE "(all|$(dpkg --print-architecture)) installed" ;;
  esac
}

# $1 is a list of packages.
install_packages() {
  if ! has_command apt-get; then
    log_message "apt-get was not found, so the packages listed in $0 are assumed to be installed"
    return
  fi
  missing_packages=
  for package in $1; do is_package_installed "$package" || missing_packages="$missing_packages ${package%:*}"; done
  [ -n "$missing_packages" ] || return 0
  log_message "installing$missing_packages"
  run_as_root apt-get -qq update
  # shellcheck disable=SC2086 # Each package is one argument.
  run_as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install --yes --no-install-recommends $missing_packages
}

# Exits unless the file $1 has the checksum that CHECKSUMS lists for its name.
verify_checksum() {
  expected=$(echo "$CHECKSUMS" | awk -v name="${1##*/}" '$2 == name { print $1 }')
  [ -n "$expected" ] || fail "no checksum is known for ${1##*/}: install wgpu-native $WGPU_VERSION in $WGPU_DIRECTORY"
  actual=$(cmake -E sha256sum "$1" | cut -d ' ' -f 1)
  [ "$actual" = "$expected" ] || fail "the SHA-256 of ${1##*/} is $actual, expected $expected"
}

# Unpacks conda-forge's wgpu-native into the directory $1. Returns 1 if no conda client can provide it.
download_wgpu_from_conda() {
  [ "$(uname -sm)" = 'Linux x86_64' ] || return 1
  for client in micromamba mamba conda; do
    has_command $client || continue
    $client create --quiet --yes --prefix "$1" --override-channels --channel conda-forge \
      "wgpu-native=$WGPU_VERSION=h10efecc_0" "webgpu-headers=$WEBGPU_HEADERS_VERSION" >&2 || continue
    for file in lib/libwgpu_native.so include/webgpu.h include/wgpu.h; do verify_checksum "$1/$file"; done
    return 0
  done
  return 1
}

# Unpacks wgpu-native's release archive into the directory $1.
download_wgpu_release() {
  install_packages 'curl:curl ca-certificates unzip:unzip'
  system=$(uname -s | sed 's/Linux/linux/; s/Darwin/macos/')
  archive=wgpu-$system-$(uname -m | sed 's/arm64/aarch64/')-release.zip
  url=$WGPU_RELEASES/v$WGPU_VERSION/$archive
  curl --fail --silent --show-error --location --create-dirs --output "$1/$archive" "$url" ||
    fail "cannot download $url"
  verify_checksum "$1/$archive"
  unzip -qo "$1/$archive" -d "$1"
}

# WGPU_DIRECTORY is created by one rename, so an interrupted run leaves no partial installation.
install_wgpu() {
  [ ! -d $WGPU_DIRECTORY ] || return 0
  log_message "downloading wgpu-native $WGPU_VERSION"
  mkdir -p .deps
  staging=$(mktemp -d "$PWD/.deps/staging.XXXXXX")
  trap 'rm -rf "$staging"' EXIT
  download=$staging/download
  download_wgpu_from_conda "$download" || { rm -rf "$download" && download_wgpu_release "$download"; }
  mkdir -p "$staging/wgpu/include" "$staging/wgpu/lib"
  find "$download/include" \( -name webgpu.h -o -name wgpu.h \) -exec cp -L {} "$staging/wgpu/include" \;
  find "$download/lib" \( -name libwgpu_native.so -o -name libwgpu_native.dylib \) -exec cp -L {} "$staging/wgpu/lib" \;
  file_count=$(find "$staging/wgpu" -type f | wc -l)
  [ "$file_count" -eq 3 ] || fail "wgpu-native provided $file_count files, expected a library and two headers"
  mv "$staging/wgpu" $WGPU_DIRECTORY
}

# Installs conda-forge's lavapipe for tools/with_test_driver.sh. Without micromamba, the tests use the system's driver.
install_test_driver() {
  [ ! -f "$MESA_DIRECTORY/installed" ] && [ "$(uname -sm)" = 'Linux x86_64' ] && has_command micromamba || return 0
  log_message "downloading lavapipe $MESA_VERSION"
  rm -rf "$MESA_DIRECTORY"
  micromamba create --quiet --yes --prefix "$MESA_DIRECTORY" --override-channels --channel conda-forge \
    "mesa-lavapipe=$MESA_VERSION" >&2
  touch "$MESA_DIRECTORY/installed"
}

install_native() {
  require_command cc 'GCC 16'
  require_command c++ 'G++ 16'
  require_command cmake 'CMake 4.4'
  install_packages "$NATIVE_PACKAGES ${1:-}"
  install_wgpu
}

install_node_modules() {
  require_command npm 'Node.js 26'
  cmp -s package-lock.json node_modules/.installed-lock.json && return
  log_message "installing the npm packages"
  npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
  cp package-lock.json node_modules/.installed-lock.json
}

[ $# -gt 0 ] || set -- ''
for group; do
  case $group in
    native) install_native ;;
    web) install_node_modules ;;
    wasm) install_packages "$WASM_PACKAGES" ;;
    gallery) install_packages "$GALLERY_PACKAGES" ;;
    format)
      install_packages "$FORMAT_PACKAGES"
      install_node_modules
      ;;
    lint)
      install_native "$LINT_PACKAGES"
      install_node_modules
      ;;
    test)
      install_native "$LINT_PACKAGES $TEST_PACKAGES"
      install_test_driver
      install_node_modules
      ;;
    *)
      echo "usage: $0 {native | web | wasm | gallery | format | lint | test}..." >&2
      exit 2
      ;;
  esac
done
