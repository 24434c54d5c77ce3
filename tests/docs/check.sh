#!/bin/sh
# Compiles each C and WGSL block of the manual. The preludes declare the names that the blocks assume.
set -eu
cc=$1 webgpu_include=$2 compile_wgsl=$3
cd "$(dirname "$0")/../.."
temporary_directory=$(mktemp -d)
trap 'rm -rf "$temporary_directory"' EXIT

# Each block becomes a file PAGE-LINE.LANGUAGE. Declarations stay at file scope; statements go into a function.
awk -v directory="$temporary_directory" '
  /^```(c|wgsl)$/ {
    language = substr($0, 4); page = FILENAME; gsub("/", "-", page)
    file = directory "/" page "-" FNR "." language; statements = ""; depth = 0
    next
  }
  file && /^```/ {
    print (language == "c" ? "void block(void) {" : "fn block() {") "\n" statements "}" >file
    close(file); file = ""
  }
  !file { next }
  {
    line = language == "c" ? "#line " FNR " \"" FILENAME "\"\n" $0 : $0
    if (!depth && !/^(static |typedef |#|fn |struct |@)/) { statements = statements line "\n"; next }
    print line >file
    depth += gsub(/[{(]/, "") - gsub(/[})]/, "")
  }' README.md docs/*.md

# A language without any block also fails here, because its glob is then not expanded.
"$cc" -std=c11 -Wall -Wextra -Werror -pedantic-errors -Wno-unused -Wno-unused-parameter -fsyntax-only \
  -I include -isystem "$webgpu_include" -include tests/docs/prelude.h "$temporary_directory"/*.c
"$compile_wgsl" tests/docs/prelude.wgsl "$temporary_directory"/*.wgsl
