#!/bin/sh
# render_gallery.sh [REGEX]: renders the images in docs/pictures whose names match REGEX (by default all of them), and
# writes docs/parameters.md. It requires build/sward and ImageMagick.
set -eu
cd "$(dirname "$0")/.."
name_pattern=${1:-.}
temporary_directory=$(mktemp -d)
trap 'rm -rf "$temporary_directory"' EXIT
mkdir -p docs/pictures/parameters

is_selected() { echo "$1" | grep -qE "$name_pattern"; }

# render_image NAME WIDTH_PX [RENDER_OPTION]...
render_image() {
  name=$1 width=$2
  shift 2
  is_selected "$name" || return 0
  build/sward render --size 1280x720 "$@" -o "$temporary_directory/$name.png"
  convert "$temporary_directory/$name.png" -resize "$width" -quality 82 -strip "docs/pictures/$name.jpg"
}

# render_comparison PARAMETER_PATH 'VALUE VALUE VALUE' LOOK VIEW: renders one image for each value, joins them side by
# side, and prints the table row.
render_comparison() {
  path=$1 values=$2 look=$3 view=$4
  name=${path#layers.0.}
  echo "| \`$name\` | \`$look\` | $(echo "$values" | sed 's/ / \/ /g') | ![](pictures/parameters/$name.jpg) |"
  is_selected "parameters/$name" || return 0
  case $view in
    close) camera='--eye 0.8 --pitch -18 --fov 32' ;;
    edge) camera='--eye 0.5 --pitch -11 --fov 19 --cut 0,0,2 --sun 230,30' ;;
    above) camera='--eye 2.2 --pitch -35 --fov 35' ;;
    backlit) camera='--eye 0.8 --pitch -12 --fov 32 --sun 0,14' ;;
    standing) camera='--eye 1.7 --pitch -12 --fov 35' ;;
    wide) camera='--eye 25 --pitch -25 --fov 45' ;;
  esac
  set --
  for value in $values; do
    set_option="--set $path=$value"
    [ "$value" != default ] || set_option=
    # shellcheck disable=SC2086 # Each option is one argument.
    build/sward render --size 840x480 --look "$look" $camera $set_option -o "$temporary_directory/$#.png"
    set -- "$@" "$temporary_directory/$#.png"
  done
  convert "$@" -resize 280 -bordercolor white -border 2x0 +append -shave 2x0 -sampling-factor 4:2:0 -quality 72 -strip \
    "docs/pictures/parameters/$name.jpg"
}

{
  cat <<'END'
# Parameters

`make gallery` writes this page. [Looks](looks.md) says how to use these names, and [pictures](#pictures) follow the tables.

END
  build/sward looks --parameters
  cat <<'END'

## Pictures

Each strip changes one parameter of a built-in look, or of its first layer. "Default" is that look's own value.

| parameter | look | from left to right | |
| --- | --- | --- | --- |
END
  render_comparison wind.steady '0 0.5 1' blades edge
  render_comparison field.growth '0.15 default 1' tufts standing
  render_comparison field.wide '0 0.5 1' blades wide
  render_comparison season.dry '0 default 0.8' blades wide
  render_comparison season.winter 'default 0.25 1' blades standing
  render_comparison clouds.cover 'default 0.4 0.8' blades wide
  render_comparison layers.0.density '40 default 2000' blades above
  render_comparison layers.0.height '0.12 default 1.1' blades standing
  render_comparison layers.0.width '0.004 default 0.045' blades close
  render_comparison layers.0.lean '0 default 1.3' blades edge
  render_comparison layers.0.clump.splay '0 default 1.4' blades above
  render_comparison layers.0.clump.dome '0 0.5 1' blades above
  render_comparison layers.0.clump.tint '0 default 0.7' blades standing
  render_comparison layers.0.colour.root '#000000 default #a07840' tufts close
  render_comparison layers.0.colour.tip '#2a6a5a default #c8c850' blades close
  render_comparison layers.0.dry.share '0 0.3 0.9' blades close
  render_comparison layers.0.dry.tips '0 default 1' blades edge
  render_comparison layers.0.light.occlusion '0 0.5 default' blades edge
  render_comparison layers.0.light.relief '0 0.5 default' blades close
  render_comparison layers.0.light.translucency '0 default 2' blades backlit
  render_comparison layers.0.light.sheen '0 default 2' blades backlit
  render_comparison layers.0.light.dome '0 default 1' tufts close
  render_comparison layers.0.tuft.cards '1 3 default' tufts above
  render_comparison layers.0.tuft.base '0.006 default 0.05' tufts close
} >"$temporary_directory/parameters.md"
cp "$temporary_directory/parameters.md" docs/parameters.md

render_image cover 1600 --size 1920x1080 --look meadow --sun 345,11
render_image meadow-against-the-sun 640 --look meadow --sun 0,9
render_image meadow-from-above 640 --look meadow --eye 7 --pitch -60
render_image meadow-close-up 640 --look meadow --at 3,0 --eye 0.75 --pitch -16 --fov 34 --sun 40,18
for file in looks/*.json; do
  look=$(basename "$file" .json)
  case $look in
    frost | winter) view='--eye 1.2 --sun 60,10' ;;
    lawn) view='--eye 1.2 --pitch -18 --sun 250,35' ;;
    pampas) view='--eye 2.6 --sun 25,12' ;;
    pitch) view='--eye 6 --pitch -20 --sun 220,40' ;;
    savanna | wheat) view='--sun 320,13' ;;
    stylised) view='--eye 3 --sun 240,45' ;;
    *) view='--sun 295,22' ;;
  esac
  # shellcheck disable=SC2086 # Each option is one argument.
  render_image "$look" 640 --look "$look" $view
done
