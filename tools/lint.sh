#!/bin/sh
# Runs one linter over the whole tree, or applies the automatic fixes. tests/lint registers each linter with CTest.
set -eu
cd "$(dirname "$0")/.."

MAX_COLUMNS=120
PATH=$PWD/node_modules/.bin:$PATH

# Prints the project's files that have the extension $1, separated by NUL bytes.
list_files() {
  find . \( -name '.?*' -o -path './build*' -o -path ./dist -o -name node_modules \) -prune -o -name "*.$1" -print0
}

list_c_files() { list_files c && list_files cpp && list_files h; }

# $1 is --check or --write. Prettier skips the paths in .gitignore.
run_prettier() { prettier "$1" --log-level warn '**/*.{ts,tsx,js,mjs}'; }

# WGSL has no formatter, so only its line length is checked.
check_wgsl_line_length() {
  # shellcheck disable=SC2016 # The $0 is awk's.
  list_files wgsl | xargs -0 awk -v max="$MAX_COLUMNS" '
    length($0) > max { print FILENAME ":" FNR ": " length($0) " columns, but the limit is " max; has_failed = 1 }
    END { exit has_failed }'
}

case ${1:-} in
  clang_format) list_c_files | xargs -0 clang-format-22 --dry-run --Werror ;;
  clang_tidy)
    # These two need libraries that Debian does not package.
    list_files c | grep -zvE '/gl_(raylib|sokol)\.c$' |
      xargs -0 -n 4 -P "$(getconf _NPROCESSORS_ONLN)" clang-tidy-22 --quiet -p "${2:?BUILD_DIRECTORY is missing}"
    ;;
  dependencies) node tools/check-dependencies.js ;;
  eslint) eslint --max-warnings 0 . ;;
  prettier) run_prettier --check ;;
  shellcheck) list_files sh | xargs -0 shellcheck .ci/run ;;
  tsc) node node_modules/@typescript/native/bin/tsc ;;
  wgsl) check_wgsl_line_length ;;
  fix)
    list_c_files | xargs -0 clang-format-22 -i
    run_prettier --write
    eslint --fix .
    ;;
  *)
    echo "usage: $0 clang_format | clang_tidy BUILD_DIRECTORY | dependencies | eslint | prettier | shellcheck | tsc" \
      "| wgsl | fix" >&2
    exit 2
    ;;
esac
