/* The parameter table: the one source of validation, look files, TypeScript types, tooltips and docs/parameters.md.
 *
 * A row is X(TYPE, member, path, form_mask, unit, min, max, defaults, choices, description). A path has at most one
 * group, and the rows of a group are adjacent. A description is also a tooltip, so it stands without its neighbours. */
#ifndef SWARD_CORE_LOOK_PARAM_TABLE_H
#define SWARD_CORE_LOOK_PARAM_TABLE_H

#include "sward/look.h"

/* Masks of the layer forms that have a parameter. A parameter of the whole look has the mask 0. */
enum : uint32_t {
  SW_BLADES = 1u << SWARD_FORM_BLADES,
  SW_TUFTS = 1u << SWARD_FORM_TUFTS,
  SW_CARDS = 1u << SWARD_FORM_CARDS,
  SW_PROPS = 1u << SWARD_FORM_PROPS,
  SW_TEXTURED = SW_TUFTS | SW_CARDS,
  SW_GRASS = SW_BLADES | SW_TEXTURED,
  SW_ANY_FORM = SW_GRASS | SW_PROPS,
};

/* Indices of the choices of the "cast" parameter. */
typedef enum SwShadowMode { SW_CAST_CONTACT, SW_CAST_NEAR, SW_CAST_ALL } SwShadowMode;

/* The value of an enumerated parameter: its index in the row's `choices`, and its name. */
typedef struct SwChoice {
  uint32_t index;
  char name[12];
} SwChoice;

/* clang-format off */
/* Initialisers of a row's defaults, which have one entry for each form. With SW_LIST_PER_FORM, props use the tufts'. */
#define SW_ALL_FORMS(...) {{__VA_ARGS__}, {__VA_ARGS__}, {__VA_ARGS__}, {__VA_ARGS__}}
#define SW_LIST(...) {__VA_ARGS__}
#define SW_LIST_PER_FORM(blades, tufts, cards) {SW_LIST blades, SW_LIST tufts, SW_LIST cards, SW_LIST tufts}
#define SW_PER_GRASS_FORM(blades, tufts, cards) {{blades}, {tufts}, {cards}}
#define SW_PER_FORM(blades, tufts, cards, props) {{blades}, {tufts}, {cards}, {props}}

#define SW_LOOK_PARAMS(X) \
  X(NUMBER, wind_strength, "wind.strength", 0, "", 0, 3, SW_ALL_FORMS(1), nullptr, "Multiplier on the steady bend, gusts and flutter of the wind; 0 is still air.") \
  X(NUMBER, wind_direction, "wind.direction", 0, "deg", -360, 360, SW_ALL_FORMS(127), nullptr, "Direction that the wind blows towards: 0 is -z and 90 is +x.") \
  X(NUMBER, wind_steady, "wind.steady", 0, "rad", 0, 1, SW_ALL_FORMS(0.12), nullptr, "Bend angle that the wind gives plants between gusts.") \
  X(NUMBER, wind_gust, "wind.gust", 0, "rad", 0, 1.5, SW_ALL_FORMS(0.5), nullptr, "Bend angle that a gust adds to the steady bend.") \
  X(NUMBER, wind_size, "wind.size", 0, "m", 1, 200, SW_ALL_FORMS(9), nullptr, "Length of a gust along the wind; its front is twice as wide.") \
  X(NUMBER, wind_speed, "wind.speed", 0, "m/s", 0, 40, SW_ALL_FORMS(3.5), nullptr, "Speed at which gusts travel across the ground.") \
  X(NUMBER, wind_flutter, "wind.flutter", 0, "rad", 0, 0.5, SW_ALL_FORMS(0.07), nullptr, "Amplitude of each plant's individual oscillation in the wind.") \
  X(NUMBER, wind_rate, "wind.rate", 0, "rad/s", 0, 20, SW_ALL_FORMS(2.6), nullptr, "Angular frequency of each plant's oscillation; a ripple runs at twice this frequency.") \
  X(NUMBER, wind_sheen, "wind.sheen", 0, "", 0, 1, SW_ALL_FORMS(0.22), nullptr, "Amount by which a gust lightens the grass.") \
  X(NUMBER, growth, "field.growth", 0, "", 0, 1, SW_ALL_FORMS(0.62), nullptr, "Mean of the growth field, which drives density, height and colour: 0 is bare and 1 is lush.") \
  X(NUMBER, fine_noise_amplitude, "field.fine", 0, "", 0, 1, SW_ALL_FORMS(0.22), nullptr, "Amplitude of the fine noise in the growth field, above and below the mean.") \
  X(NUMBER, fine_noise_size_m, "field.fine_size", 0, "m", 0.5, 200, SW_ALL_FORMS(7), nullptr, "Feature size of the fine noise, which varies growth, brightness and snow.") \
  X(NUMBER, coarse_noise_amplitude, "field.wide", 0, "", 0, 1, SW_ALL_FORMS(0.18), nullptr, "Amplitude of the coarse noise in the growth field, above and below the mean.") \
  X(NUMBER, coarse_noise_size_m, "field.wide_size", 0, "m", 2, 2000, SW_ALL_FORMS(34), nullptr, "Feature size of the coarse noise, which varies growth, dryness and the distribution of layers.") \
  X(NUMBER, macro_noise_size_m, "field.macro_size", 0, "m", 10, 10000, SW_ALL_FORMS(110), nullptr, "Feature size of the macro noise, the lowest-frequency variation in brightness.") \
  X(NUMBER, dry_area_fraction, "season.dry", 0, "", 0, 1, SW_ALL_FORMS(0.22), nullptr, "Fraction of the ground that dry patches cover.") \
  X(NUMBER, winter, "season.winter", 0, "", 0, 1, SW_ALL_FORMS(0), nullptr, "Amount of snow everywhere; the terrain's winter map adds to it.") \
  X(COLOUR, snow_root, "season.snow_root", 0, "", 0, 1, SW_ALL_FORMS(0.5, 0.56, 0.62), nullptr, "Root colour of plants in snow.") \
  X(COLOUR, snow_tip, "season.snow_tip", 0, "", 0, 1, SW_ALL_FORMS(0.86, 0.9, 0.93), nullptr, "Tip colour of plants in snow.") \
  X(NUMBER, snow_load, "season.snow_load", 0, "", 0, 1, SW_ALL_FORMS(0), nullptr, "Distribution of snow: 0 whitens all plants equally, and 1 loads some with snow and leaves the others bare.") \
  X(NUMBER, frost, "season.frost", 0, "", 0, 1, SW_ALL_FORMS(0), nullptr, "Amount of hoar frost on the tips of plants.") \
  X(COLOUR, frost_colour, "season.frost_colour", 0, "", 0, 1, SW_ALL_FORMS(0.56, 0.7, 0.88), nullptr, "Colour of frost.") \
  X(NUMBER, wetness, "season.wet", 0, "", 0, 1, SW_ALL_FORMS(0), nullptr, "Wetness everywhere: wet plants are darker, glossier and heavier.") \
  X(NUMBER, lay_amount, "lay.amount", 0, "", 0, 1, SW_ALL_FORMS(0), nullptr, "Weight with which grass is laid over in one direction, as by a mower's roller.") \
  X(NUMBER, lay_heading, "lay.heading", 0, "deg", -360, 360, SW_ALL_FORMS(0), nullptr, "Direction towards which grass is laid, and along which stripes run: 0 is -z and 90 is +x.") \
  X(NUMBER, lay_stripe_m, "lay.stripe", 0, "m", 0, 1000, SW_ALL_FORMS(0), nullptr, "Width of the stripes in which the lay alternates; 0 lays all grass the same way.") \
  X(NUMBER, lay_cross, "lay.cross", 0, "", 0, 1, SW_ALL_FORMS(0), nullptr, "Weight of a second set of stripes at a right angle to the first, which makes a chequered pattern.") \
  X(CHOICE, lay_map, "lay.splat", 0, "", 0, 0, SW_ALL_FORMS(0), "none|r|g|b|a|rg|ba", "Channels of the splat map that paint the lay in place of stripes: the first along lay.heading and the second to its right, from backwards at 0 to forwards at 1.") \
  X(NUMBER, lay_bend, "lay.bend", 0, "rad", 0, 1.5, SW_ALL_FORMS(0.6), nullptr, "Bend angle of fully laid plants.") \
  X(NUMBER, lay_contrast, "lay.contrast", 0, "", 0, 0.9, SW_ALL_FORMS(0.3), nullptr, "Fraction by which fully laid grass is brighter when it points away from the camera, and darker when it points towards it.") \
  X(NUMBER, row_spacing_m, "rows.spacing", 0, "m", 0, 100, SW_ALL_FORMS(0), nullptr, "Distance between the rows of a crop; 0 means no rows.") \
  X(NUMBER, row_heading, "rows.heading", 0, "deg", -360, 360, SW_ALL_FORMS(0), nullptr, "Direction along which rows and tramlines run: 0 is -z and 90 is +x.") \
  X(NUMBER, row_fill, "rows.fill", 0, "", 0.05, 1, SW_ALL_FORMS(0.5), nullptr, "Width of a row, as a fraction of rows.spacing; soft layers have no plants in the rest.") \
  X(NUMBER, tramline_spacing_m, "rows.tramlines", 0, "m", 0, 1000, SW_ALL_FORMS(0), nullptr, "Distance between pairs of wheel tracks; 0 means no tramlines.") \
  X(NUMBER, tramline_gauge_m, "rows.gauge", 0, "m", 0, 20, SW_ALL_FORMS(1.8), nullptr, "Distance between the centres of the two wheel tracks of a pair.") \
  X(NUMBER, tramline_width_m, "rows.track", 0, "m", 0.05, 10, SW_ALL_FORMS(0.5), nullptr, "Width of one wheel track.") \
  X(NUMBER, gap_shade, "rows.shade", 0, "", 0, 1, SW_ALL_FORMS(0.75), nullptr, "Darkness of tramlines and of the gaps between rows.") \
  X(CHOICE, height_map, "paint.height", 0, "", 0, 0, SW_ALL_FORMS(0), "none|r|g|b|a", "Channel of the splat map that scales the height of soft layers.") \
  X(RANGE, height_map_range, "paint.height_range", 0, "", 0.01, 1, SW_ALL_FORMS(0.1, 1), nullptr, "Multipliers on the height where the channel paint.height is 0 and where it is 1.") \
  X(CHOICE, brightness_map, "paint.brightness", 0, "", 0, 0, SW_ALL_FORMS(0), "none|r|g|b|a|colour", "Channel of the splat map that scales the brightness of grass; colour uses the lightness of the terrain's colour map.") \
  X(RANGE, brightness_map_range, "paint.brightness_range", 0, "", 0, 4, SW_ALL_FORMS(0.3, 1.7), nullptr, "Multipliers on the brightness where paint.brightness is 0 and where it is 1.") \
  X(CHOICE, wetness_map, "paint.wet", 0, "", 0, 0, SW_ALL_FORMS(0), "none|r|g|b|a", "Channel of the splat map that makes grass wet, in addition to season.wet.") \
  X(COLOUR, shadow_tint, "shadow.tint", 0, "", 0, 1, SW_ALL_FORMS(0, 0, 0), nullptr, "Fraction of the sunlight that remains in shadow, per channel, on both plants and turf.") \
  X(NUMBER, relief_height, "relief.height", 0, "", 0, 2, SW_ALL_FORMS(1), nullptr, "Multiplier on the height of the canopy's hummocks, which follows the main layer's clump.height or height_jitter.") \
  X(NUMBER, relief_shadow, "relief.shadow", 0, "", 0, 1, SW_ALL_FORMS(0.9), nullptr, "Strength of the shadows that the canopy casts on itself and on bare ground; they need no shadow map.") \
  X(NUMBER, cloud_cover, "clouds.cover", 0, "", 0, 1, SW_ALL_FORMS(0), nullptr, "Fraction of the ground under moving cloud shadows.") \
  X(NUMBER, cloud_darkness, "clouds.darkness", 0, "", 0, 1, SW_ALL_FORMS(0.7), nullptr, "Fraction of the sunlight that a cloud blocks.") \
  X(NUMBER, cloud_size, "clouds.size", 0, "m", 5, 5000, SW_ALL_FORMS(140), nullptr, "Feature size of cloud shadows.") \
  X(NUMBER, cloud_speed, "clouds.speed", 0, "m/s", 0, 100, SW_ALL_FORMS(7), nullptr, "Speed at which cloud shadows move downwind.") \
  X(NUMBER, trample_recovery_s, "trample.recovery", 0, "s", 0.05, 3600, SW_ALL_FORMS(4), nullptr, "Time that trampled plants take to stand up again.") \
  X(NUMBER, trample_discolouration_s, "trample.mark", 0, "s", 0.05, 3600, SW_ALL_FORMS(15), nullptr, "Time for which trampled plants stay discoloured.") \
  X(COLOUR, trample_tint, "trample.tint", 0, "", 0, 4, SW_ALL_FORMS(1.45, 1.2, 1.3), nullptr, "Multiplier on the colour of trampled plants.") \
  X(NUMBER, camera_fade_m, "camera.fade", 0, "m", 0, 20, SW_ALL_FORMS(0), nullptr, "Distance from the camera within which soft plants shrink, so that tall grass does not block a chase camera; 0 disables it.") \
  X(NUMBER, turf_amount, "turf.amount", 0, "", 0, 1, SW_ALL_FORMS(1), nullptr, "Blend weight of the turf, the shading that represents distant plants, over the host's ground.") \
  X(NUMBER, turf_shade, "turf.shade", 0, "", 0, 1, SW_ALL_FORMS(0.95), nullptr, "Contact darkening: weight with which the ground under dense grass takes the root colour.") \
  X(NUMBER, turf_thatch, "turf.thatch", 0, "", 0, 1, SW_ALL_FORMS(0.75), nullptr, "Weight of the pattern of dead leaves on the shaded ground near the camera.") \
  X(NUMBER, turf_stubble, "turf.stubble", 0, "", 0, 1, SW_ALL_FORMS(0), nullptr, "Weight of the upright stubs that the turf shows between the blades of short grass.") \
  X(NUMBER, turf_detail_noise, "turf.grain", 0, "", 0, 1, SW_ALL_FORMS(0.22), nullptr, "Amplitude of the turf's detail noise, which represents clumps.")

#define SW_LAYER_PARAMS(X) \
  X(CHOICE, form, "form", SW_ANY_FORM, "", 0, 0, SW_PER_FORM(0, 1, 2, 3), "blades|tufts|cards|props", "Type of geometry that the layer draws.") \
  X(TEXT, name, "name", SW_ANY_FORM, "", 0, 0, SW_PER_FORM(0, 1, 2, 3), "blades|tufts|cards|props", "Name of the layer, which a path may use in place of its index; it does not affect rendering.") \
  X(NUMBER, density, "density", SW_ANY_FORM, "1/m²", 0, 10000, SW_PER_FORM(400, 7, 0.94, 0.01), nullptr, "Number of plants per square metre at full growth.") \
  X(NUMBER, height, "height", SW_ANY_FORM, "m", 0.01, 50, SW_PER_FORM(0.45, 0.5, 0.96, 1), nullptr, "Mean length of a plant from root to tip.") \
  X(NUMBER, height_jitter, "height_jitter", SW_ANY_FORM, "", 0, 0.9, SW_PER_FORM(0.36, 0.2, 0.3, 0.35), nullptr, "Random variation of each plant's height, as a fraction above and below the mean.") \
  X(NUMBER, width, "width", SW_GRASS, "m", 0.001, 5, SW_PER_GRASS_FORM(0.014, 0.91, 0.96), nullptr, "Mean width of a blade or a card.") \
  X(NUMBER, width_jitter, "width_jitter", SW_ANY_FORM, "", 0, 0.9, SW_PER_FORM(0.35, 0.2, 0.15, 0.15), nullptr, "Random variation of each plant's width, as a fraction above and below the mean.") \
  X(NUMBER, lean, "lean", SW_ANY_FORM, "rad", 0, 1.5, SW_PER_FORM(0.42, 0.05, 0.12, 0.1), nullptr, "Bend angle of each plant at rest, in a random direction.") \
  X(NUMBER, fullness, "fullness", SW_BLADES, "", 0, 1, SW_ALL_FORMS(0.8), nullptr, "Width profile of a blade: 0 tapers along its whole length and 1 has parallel sides.") \
  X(NUMBER, twist, "twist", SW_BLADES, "rad", 0, 6, SW_ALL_FORMS(1.6), nullptr, "Maximum rotation of a near blade about its own axis, from root to tip.") \
  X(NUMBER, curl, "curl", SW_BLADES, "", 0, 1, SW_ALL_FORMS(0.55), nullptr, "Distribution of a near blade's bend: 0 is a circular arc and 1 curves mostly at the tip.") \
  X(NUMBER, fold, "fold", SW_BLADES, "", 0, 1, SW_ALL_FORMS(0.5), nullptr, "Depth of the fold along the midrib of the nearest blades, in half-widths; 0 gives them a third of the triangles.") \
  X(NUMBER, blunt_fraction, "blunt", SW_BLADES, "", 0, 1, SW_ALL_FORMS(0), nullptr, "Fraction of blades that have a square, mown tip.") \
  X(NUMBER, sway, "sway", SW_ANY_FORM, "", 0, 2, SW_PER_FORM(1, 0.55, 0.15, 0), nullptr, "Multiplier on the layer's response to wind.") \
  X(NUMBER, interaction_weight, "soft", SW_ANY_FORM, "", 0, 1, SW_PER_FORM(1, 1, 1, 0), nullptr, "Weight with which the layer responds to trampling, edits and the footprints of props.") \
  X(NUMBER, root_depth, "root_depth", SW_ANY_FORM, "m", 0, 1, SW_PER_FORM(0.02, 0.02, 0.05, 0.05), nullptr, "Depth of the plants' roots below the ground.") \
  X(NUMBER, draw_distance_m, "reach", SW_ANY_FORM, "m", 1, 2000, SW_PER_FORM(110, 72, 306, 300), nullptr, "Draw distance, at which the last plants have faded into the turf.") \
  X(NUMBER, fade, "fade", SW_ANY_FORM, "", 0.05, 1, SW_PER_FORM(0.18, 0.2, 0.3, 0.2), nullptr, "Fraction of the draw distance (reach) over which plants fade out by shrinking.") \
  X(NUMBER, start_distance_m, "start", SW_GRASS, "m", 0, 2000, SW_ALL_FORMS(0), nullptr, "Distance at which this layer replaces a nearer layer of that reach and the same fade; if above 0, the layer adds no turf.") \
  X(NUMBER, thin_px, "thin_px", SW_GRASS, "px", 0.1, 200, SW_PER_GRASS_FORM(2.15, 24, 14), nullptr, "Projected width below which plants are thinned and the remaining ones widened.") \
  X(NUMBER, max_width_scale, "widen", SW_GRASS, "", 1, 100, SW_PER_GRASS_FORM(24, 2, 4), nullptr, "Maximum factor by which plants widen to compensate for thinning.") \
  X(NUMBER, blend_px, "blend_px", SW_GRASS, "px", 0, 200, SW_PER_GRASS_FORM(27, 24, 0), nullptr, "Projected height below which plants start to blend to the turf's colour.") \
  X(CHOICE, shadow_mode, "cast", SW_BLADES | SW_TUFTS | SW_PROPS, "", 0, 0, SW_PER_FORM(0, 0, 0, 2), "contact|near|all", "Shadow casting: contact is only the turf's darkening, near is plants within cast_reach, and all is every plant.") \
  X(NUMBER, shadow_distance_m, "cast_reach", SW_BLADES | SW_TUFTS | SW_PROPS, "m", 1, 200, SW_ALL_FORMS(15), nullptr, "Distance within which plants cast shadows when cast is near.") \
  X(RANGE, growth_range, "growth.range", SW_ANY_FORM, "", 0, 1, SW_LIST_PER_FORM((0.05, 0.4), (0, 1), (0.2, 1)), nullptr, "Range of growth over which density rises from growth.floor to full.") \
  X(NUMBER, growth_floor, "growth.floor", SW_ANY_FORM, "", 0, 1, SW_PER_FORM(0.35, 0.2, 0.2, 1), nullptr, "Fraction of full density where growth is below growth.range.") \
  X(NUMBER, growth_bare, "growth.bare", SW_ANY_FORM, "", 0, 1, SW_PER_FORM(0.02, 0.02, 0, 0), nullptr, "Growth below which the layer has no plants.") \
  X(NUMBER, growth_height, "growth.height", SW_ANY_FORM, "", 0, 0.9, SW_PER_FORM(0.4, 0.42, 0, 0), nullptr, "Fraction by which plants are taller at high growth and shorter at low growth.") \
  X(NUMBER, growth_pale, "growth.pale", SW_GRASS, "", 0, 1, SW_PER_GRASS_FORM(0.5, 0.45, 0), nullptr, "Weight of low height, against brightness noise, in blending tips to colour.pale.") \
  X(NUMBER, growth_lift, "growth.lift", SW_GRASS, "", 0, 1, SW_PER_GRASS_FORM(0.1, 0.25, 0), nullptr, "Weight with which the roots of short plants take their tip colour.") \
  X(RANGE, slope, "rules.slope", SW_ANY_FORM, "deg", 0, 90, SW_ALL_FORMS(0, 48), nullptr, "Range of slopes on which the layer grows; density fades over the last 10 degrees.") \
  X(RANGE, altitude, "rules.altitude", SW_ANY_FORM, "m", -100000, 100000, SW_ALL_FORMS(-100000, 100000), nullptr, "Range of terrain heights at which the layer grows.") \
  X(NUMBER, altitude_blend, "rules.altitude_blend", SW_ANY_FORM, "m", 0.01, 5000, SW_ALL_FORMS(10), nullptr, "Width of the band inside rules.altitude over which density fades.") \
  X(RANGE, dryness, "rules.dryness", SW_ANY_FORM, "", 0, 1, SW_ALL_FORMS(0, 1), nullptr, "Range of dryness in which the layer grows.") \
  X(RANGE, distribution_range, "rules.drift", SW_ANY_FORM, "", 0, 1, SW_ALL_FORMS(0, 1), nullptr, "Range of the distribution noise in which the layer grows; layers with disjoint ranges form separate patches.") \
  X(CHOICE, splat, "rules.splat", SW_ANY_FORM, "", 0, 0, SW_ALL_FORMS(0), "none|r|g|b|a", "Channel of the splat map that multiplies the layer's density.") \
  X(RANGE, snow_cluster_range, "gate.range", SW_ANY_FORM, "", 0, 1, SW_ALL_FORMS(0.62, 0.82), nullptr, "Range of the cluster noise over which plants appear in snow, which groups them into clusters.") \
  X(NUMBER, snow_cluster_amount, "gate.amount", SW_ANY_FORM, "", 0, 1, SW_PER_FORM(0, 0, 1, 0), nullptr, "Fraction of plants removed between clusters in snow.") \
  X(NUMBER, snow_cluster_density, "gate.density", SW_ANY_FORM, "", 0, 8, SW_PER_FORM(1, 1, 4, 1), nullptr, "Multiplier on the density inside clusters in snow.") \
  X(NUMBER, clump_size, "clump.size", SW_BLADES, "m", 0.05, 5, SW_ALL_FORMS(0.55), nullptr, "Distance between the centres of clumps.") \
  X(NUMBER, clump_splay, "clump.splay", SW_BLADES, "rad", 0, 1.5, SW_ALL_FORMS(0.55), nullptr, "Outward bend angle of blades at the edge of a clump.") \
  X(NUMBER, clump_height, "clump.height", SW_BLADES, "", 0, 0.9, SW_ALL_FORMS(0.3), nullptr, "Random variation of each clump's height, as a fraction above and below the mean.") \
  X(NUMBER, clump_dome, "clump.dome", SW_BLADES, "", 0, 1, SW_ALL_FORMS(0.2), nullptr, "Fraction by which a clump is lower at its edge than at its centre; high values make tussocks.") \
  X(NUMBER, clump_tint, "clump.tint", SW_BLADES, "", 0, 1, SW_ALL_FORMS(0.2), nullptr, "Random variation of each clump's colour.") \
  X(NUMBER, head_fraction, "head.share", SW_BLADES, "", 0, 1, SW_ALL_FORMS(0), nullptr, "Fraction of blades that are stems with a head; every blade of such a layer costs a head's vertices.") \
  X(CHOICE, head_shape, "head.shape", SW_BLADES, "", 0, 0, SW_ALL_FORMS(1), "ear|panicle|plume|flower", "Type of head: a cereal's ear with awns, an open seed head, a feathery plume, or petals around a centre.") \
  X(NUMBER, head_length, "head.length", SW_BLADES, "m", 0.002, 3, SW_ALL_FORMS(0.13), nullptr, "Mean length of a head along its stem; for a flower, the depth of its cup.") \
  X(NUMBER, head_width, "head.width", SW_BLADES, "m", 0.002, 2, SW_ALL_FORMS(0.04), nullptr, "Mean width of a head.") \
  X(NUMBER, head_stem_width, "head.stem", SW_BLADES, "m", 0.0005, 0.2, SW_ALL_FORMS(0.003), nullptr, "Mean width of the stem under a head.") \
  X(NUMBER, head_height, "head.height", SW_BLADES, "", 0.5, 3, SW_ALL_FORMS(1), nullptr, "Multiplier on the height of the blades that have a head.") \
  X(NUMBER, head_droop, "head.droop", SW_BLADES, "rad", 0, 2, SW_ALL_FORMS(0.5), nullptr, "Bend angle that a head adds to that of its stem.") \
  X(COLOUR, head_colour, "head.colour", SW_BLADES, "", 0, 1, SW_ALL_FORMS(0.42, 0.36, 0.2), nullptr, "Colour of a head.") \
  X(COLOUR, head_second_colour, "head.second_colour", SW_BLADES, "", 0, 1, SW_ALL_FORMS(0.3, 0.2, 0.17), nullptr, "Colour of the heads in the clumps that head.second_share selects.") \
  X(NUMBER, head_second_fraction, "head.second_share", SW_BLADES, "", 0, 1, SW_ALL_FORMS(0), nullptr, "Fraction of clumps whose heads have head.second_colour.") \
  X(COLOUR, head_centre_colour, "head.centre", SW_BLADES, "", 0, 1, SW_ALL_FORMS(0.75, 0.45, 0.02), nullptr, "Colour of the centre of a head whose shape is flower.") \
  X(NUMBER, head_translucency, "head.translucency", SW_BLADES, "", 0, 2, SW_ALL_FORMS(1), nullptr, "Amount of sunlight transmitted through a head, which makes it glow against the sun.") \
  X(COLOUR, root_colour, "colour.root", SW_GRASS, "", 0, 1, SW_LIST_PER_FORM((0.03, 0.08, 0.012), (0.02, 0.05, 0.01), (0.105, 0.2, 0.04)), nullptr, "Colour of a plant at its root.") \
  X(COLOUR, tip_colour, "colour.tip", SW_GRASS, "", 0, 1, SW_LIST_PER_FORM((0.115, 0.27, 0.03), (0.14, 0.32, 0.04), (0.12, 0.23, 0.045)), nullptr, "Colour of a plant's tip at high growth.") \
  X(COLOUR, low_growth_colour, "colour.pale", SW_GRASS, "", 0, 1, SW_LIST_PER_FORM((0.235, 0.345, 0.045), (0.35, 0.44, 0.085), (0.16, 0.24, 0.05)), nullptr, "Colour of a plant's tip at low growth.") \
  X(COLOUR, dry_colour, "colour.dry", SW_GRASS, "", 0, 1, SW_ALL_FORMS(0.44, 0.37, 0.13), nullptr, "Colour of dry plants and dry tips.") \
  X(NUMBER, brightness, "colour.gain", SW_ANY_FORM, "", 0, 2, SW_ALL_FORMS(1), nullptr, "Multiplier on the brightness of the whole layer.") \
  X(NUMBER, brightness_jitter, "colour.jitter", SW_ANY_FORM, "", 0, 0.9, SW_PER_FORM(0.42, 0.15, 0.13, 0.15), nullptr, "Random variation of each plant's brightness, as a fraction above and below the mean.") \
  X(NUMBER, fine_brightness_variation, "colour.patch", SW_GRASS, "", 0, 0.9, SW_PER_GRASS_FORM(0.08, 0.04, 0.1), nullptr, "Variation of brightness with the fine noise, as a fraction above and below the mean.") \
  X(NUMBER, macro_brightness_variation, "colour.macro", SW_GRASS, "", 0, 0.9, SW_PER_GRASS_FORM(0.12, 0.06, 0.07), nullptr, "Variation of brightness with the macro noise, as a fraction above and below the mean.") \
  X(NUMBER, ground_tint, "colour.ground", SW_GRASS, "", 0, 1, SW_PER_GRASS_FORM(0, 0, 0.65), nullptr, "Weight with which plants take their hue from the terrain's colour map; luminance is preserved.") \
  X(NUMBER, dry_patches, "dry.patches", SW_GRASS, "", 0, 1, SW_PER_GRASS_FORM(0.45, 0.2, 0.3), nullptr, "Fraction of plants that are dry inside a dry patch.") \
  X(NUMBER, dry_fraction, "dry.share", SW_GRASS, "", 0, 1, SW_PER_GRASS_FORM(0.03, 0, 0.07), nullptr, "Fraction of plants that are dry everywhere, inside or outside dry patches.") \
  X(NUMBER, dry_tips, "dry.tips", SW_BLADES, "", 0, 1, SW_ALL_FORMS(0.22), nullptr, "Fraction of blades that have a dry tip.") \
  X(RANGE, dry_altitude, "dry.altitude", SW_GRASS, "m", -100000, 100000, SW_ALL_FORMS(100000, 100000), nullptr, "Range of terrain heights over which the layer becomes completely dry.") \
  X(CHOICE, dry_splat, "dry.splat", SW_GRASS, "", 0, 0, SW_ALL_FORMS(0), "none|r|g|b|a", "Channel of the splat map that makes the layer dry.") \
  X(NUMBER, occlusion, "light.occlusion", SW_GRASS, "", 0, 1, SW_PER_GRASS_FORM(1, 0.3, 0.15), nullptr, "Strength of ambient occlusion at the roots; it is reduced where blades are sparse.") \
  X(NUMBER, face_normal_weight, "light.relief", SW_BLADES, "", 0, 1, SW_ALL_FORMS(0.95), nullptr, "Shading normal of a blade: 0 is the ground's normal and 1 is the blade's face normal.") \
  X(NUMBER, dome, "light.dome", SW_TUFTS, "", 0, 1, SW_ALL_FORMS(0.45), nullptr, "Shading normal of a tuft: 0 is the ground's normal and 1 points outwards from the tuft.") \
  X(NUMBER, translucency, "light.translucency", SW_ANY_FORM, "", 0, 2, SW_PER_FORM(0.6, 0.15, 0, 0.4), nullptr, "Amount of sunlight transmitted through a leaf.") \
  X(NUMBER, sheen, "light.sheen", SW_BLADES, "", 0, 2, SW_ALL_FORMS(0.3), nullptr, "Strength of the specular highlight along a blade.") \
  X(NUMBER, root_lift, "light.root_lift", SW_CARDS, "m", 0, 1, SW_ALL_FORMS(0.06), nullptr, "Height above its root at which a card samples shadows.") \
  X(TEXT, atlas, "atlas.name", SW_TEXTURED, "", 0, 0, SW_PER_GRASS_FORM(0, 1, 0), "cards|tufts|flowers", "Name of the layer's atlas: a built-in one, or one that the host supplies.") \
  X(INTEGER, columns, "atlas.columns", SW_TEXTURED, "", 1, 64, SW_ALL_FORMS(4), nullptr, "Number of cell columns in an atlas that is loaded from an image.") \
  X(INTEGER, rows, "atlas.rows", SW_TEXTURED, "", 1, 64, SW_ALL_FORMS(4), nullptr, "Number of cell rows in an atlas that is loaded from an image.") \
  X(NUMBER, atlas_colour_weight, "atlas.colour", SW_TEXTURED, "", -1, 1, SW_PER_GRASS_FORM(0, 0, -1), nullptr, "Source of the plants' colour: 0 is the layer's colours and 1 is the atlas's. Below 0 it is the atlas's until one of the layer's colours differs from its default.") \
  X(NUMBER, alpha_cutoff, "atlas.cut", SW_TEXTURED, "", 0.4, 0.8, SW_ALL_FORMS(0.5), nullptr, "Alpha cutoff, below which a texel is discarded at every distance and in shadows.") \
  X(RANGE, green_cells, "cells.green", SW_TEXTURED, "", 0, 63, SW_LIST_PER_FORM((0, 0), (0, 3), (0, 7)), nullptr, "Indices of the first and last atlas cell used for green plants.") \
  X(RANGE, dry_cells, "cells.dry", SW_TEXTURED, "", 0, 63, SW_LIST_PER_FORM((0, 0), (0, 3), (8, 13)), nullptr, "Indices of the first and last atlas cell used for dry plants.") \
  X(RANGE, flower_cells, "cells.flower", SW_TEXTURED, "", 0, 63, SW_ALL_FORMS(14, 14), nullptr, "Indices of the first and last atlas cell used for flowering plants.") \
  X(RANGE, plume_cells, "cells.plume", SW_TEXTURED, "", 0, 63, SW_ALL_FORMS(15, 15), nullptr, "Indices of the first and last atlas cell used for plants with plumes.") \
  X(NUMBER, flower_fraction, "cells.flower_share", SW_TEXTURED, "", 0, 1, SW_PER_GRASS_FORM(0, 0, 0.025), nullptr, "Fraction of green plants that use the flower cells.") \
  X(NUMBER, plume_fraction, "cells.plume_share", SW_TEXTURED, "", 0, 1, SW_PER_GRASS_FORM(0, 0, 0.02), nullptr, "Fraction of green plants that use the plume cells.") \
  X(TEXT, mesh, "mesh.name", SW_PROPS, "", 0, 0, SW_ALL_FORMS(0), "rock|bush|tree|pine|daisy|poppy|cornflower|buttercup", "Name of the layer's mesh: a built-in one, or one that the host supplies.") \
  X(COLOUR, mesh_colour, "mesh.colour", SW_PROPS, "", 0, 1, SW_ALL_FORMS(1, 1, 1), nullptr, "Multiplier on the mesh's own colours, which is the colour of a mesh that has no material.") \
  X(NUMBER, align, "mesh.align", SW_PROPS, "", 0, 1, SW_ALL_FORMS(0), nullptr, "Orientation of a prop: 0 is upright and 1 is perpendicular to the slope.") \
  X(NUMBER, exclusion_radius_scale, "mesh.clearing", SW_PROPS, "", 0, 10, SW_ALL_FORMS(1), nullptr, "Multiplier on the radius of a prop's footprint, inside which soft layers have no plants.") \
  X(NUMBER, flutter, "mesh.flutter", SW_PROPS, "m", 0, 1, SW_ALL_FORMS(0.04), nullptr, "Displacement of a prop's leaves in a gust.") \
  X(INTEGER, card_count, "tuft.cards", SW_TUFTS, "", 1, 6, SW_ALL_FORMS(6), nullptr, "Number of cards in a tuft at the finest LOD: the first two are crossed and the others fan out.") \
  X(NUMBER, cross_lean, "tuft.cross_lean", SW_TUFTS, "rad", 0, 1.2, SW_ALL_FORMS(0.08), nullptr, "Lean angle of a tuft's two crossed cards.") \
  X(NUMBER, fan_lean, "tuft.fan_lean", SW_TUFTS, "rad", 0, 1.2, SW_ALL_FORMS(0.46), nullptr, "Outward lean angle of a tuft's fanned cards, of which there are up to four.") \
  X(NUMBER, fan_px, "tuft.fan_px", SW_TUFTS, "px", 1, 400, SW_ALL_FORMS(28), nullptr, "Projected height below which a tuft is drawn with three cards, and at a smaller size with one.") \
  X(INTEGER, tuft_blade_count, "tuft.blades", SW_TUFTS, "", 4, 64, SW_ALL_FORMS(22), nullptr, "Number of blades in each cell of the built-in tufts atlas.") \
  X(NUMBER, tuft_base, "tuft.base", SW_TUFTS, "", 0.004, 0.06, SW_ALL_FORMS(0.018), nullptr, "Half-width at the root of a blade in the built-in tufts atlas, as a fraction of the cell.") \
  X(NUMBER, tuft_jitter, "tuft.base_jitter", SW_TUFTS, "", 0, 0.9, SW_ALL_FORMS(0.25), nullptr, "Random variation of tuft.base between blades, as a fraction above and below it.") \
  X(NUMBER, tuft_taper, "tuft.taper", SW_TUFTS, "", 0.1, 1, SW_ALL_FORMS(0.7), nullptr, "Fraction of the root width that a blade in the built-in tufts atlas keeps at half height.")

#define SW_MEMBER_NUMBER(member) double member;
#define SW_MEMBER_INTEGER(member) double member;
#define SW_MEMBER_CHOICE(member) SwChoice member;
#define SW_MEMBER_RANGE(member) double member[2];
#define SW_MEMBER_COLOUR(member) double member[3];
#define SW_MEMBER_TEXT(member) char member[SWARD_MAX_TEXT];
#define SW_MEMBER(type, member, ...) SW_MEMBER_##type(member)
/* clang-format on */

/* The parameters of one layer. Those that the layer's form does not have are zero. */
typedef struct SwLayerParams {
  SW_LAYER_PARAMS(SW_MEMBER)
} SwLayerParams;

/* The parameters of a whole look. */
typedef struct SwParams {
  SW_LOOK_PARAMS(SW_MEMBER)
  SwLayerParams layers[SWARD_MAX_LAYERS];
  uint32_t layer_count;
} SwParams;

typedef struct SwParamRow {
  SwardParam info;
  size_t offset; /* of the member, in SwLayerParams for a layer's parameter and otherwise in SwParams */
} SwParamRow;

/* Returns row `index` of the table, or null past its end. */
const SwParamRow *sw_get_param_row(uint32_t index);

/* Returns the row called `name` among the parameters of a layer or among those of the whole look, or null. */
const SwParamRow *sw_find_param(const char *name, bool is_layer_param);

/* Returns the parameter whose name has the smallest edit distance from `name`. */
const SwardParam *sw_find_nearest_param(const char *name, bool is_layer_param);

/* Validates `value` against `row` and stores it in `owner`, the SwParams or SwLayerParams that has the row's member. A
 * null `owner` only validates. `path` names the parameter in the error message. */
[[nodiscard]] SwardResult sw_store_param(const SwParamRow *row, void *owner, const char *path, const SwardValue *value,
                                         SwardMessage *error);

/* Returns the value of `row` in `owner`. A string points into `owner`. */
SwardValue sw_read_param(const SwParamRow *row, const void *owner);

/* Sets the parameters of the whole look to their defaults, and removes every layer. */
void sw_reset_params(SwParams *params);

/* Sets `layer` to the defaults of `form`. */
void sw_reset_layer_params(SwLayerParams *layer, SwardForm form);

/* Returns the weight of the atlas's colour, from 0 to 1, with an automatic `atlas.colour` resolved. */
double sw_get_atlas_colour_weight(const SwLayerParams *layer);

#endif
