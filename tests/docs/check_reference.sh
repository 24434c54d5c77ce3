#!/bin/sh
# Checks that docs/parameters.md matches the parameter table, that the names in docs/methods.md exist, and that the
# first look file in docs/looks.md loads.
set -eu
sward=$1
cd "$(dirname "$0")/../.."
temporary_directory=$(mktemp -d)
trap 'rm -rf "$temporary_directory"' EXIT

fail() { echo "$*"; exit 1; }

"$sward" looks --parameters >"$temporary_directory/parameters.md"
sed '1,4d; /^## Pictures/,$d' docs/parameters.md | sed '$d' | diff - "$temporary_directory/parameters.md" ||
  fail 'docs/parameters.md is stale: run "make gallery".'
grep -oh 'pictures/[^)]*' docs/parameters.md docs/looks.md >"$temporary_directory/pictures"
while read -r picture; do
  [ -s "docs/$picture" ] || fail "docs/$picture is missing: run \"make gallery\"."
done <"$temporary_directory/pictures"

grep '^|' docs/methods.md | cut -d '|' -f 3 | grep -o "\`[^\`]*\`" | tr -d '`' >"$temporary_directory/names"
[ -s "$temporary_directory/names" ] || fail 'docs/methods.md names nothing.'
while read -r name; do
  case $name in
    *'()') grep -qw "${name%??}" include/sward/*.h ;;
    *) cut -d '|' -f 2 "$temporary_directory/parameters.md" | grep -qxF " \`$name\` " ;;
  esac || fail "docs/methods.md names $name, which does not exist."
done <"$temporary_directory/names"

sed -n "/^[\`]*json\$/,/^[\`]/p" docs/looks.md | sed "1d; /^[\`]/,\$d" >"$temporary_directory/look.json"
"$sward" looks "$temporary_directory/look.json" | grep -q '"pine"'
