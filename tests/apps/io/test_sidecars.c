/* Tests the metadata of rasters: sidecar files, the scale of a map's band, and projections. */
#include "common/math.h"
#include "io/terrain/overlay_map.h"
#include "support/cli/process.h"

static void ignore_row(void *, uint32_t, const float *) {}

/* The raster of the result is closed. */
static Heightmap read_heightmap(const char *path) {
  Heightmap heightmap;
  assert_true(heightmap_open(&heightmap, &(HeightmapOptions){.path = path}));
  assert_true(heightmap_read(&heightmap, ignore_row, nullptr));
  heightmap_close(&heightmap);
  return heightmap;
}

TEST(test_aux_xml_overrides_raster) {
  write_raster("aux.tif", &(RasterFixture){.value = get_ramp_value, .nodata = &(double){10}});
  write_text("aux.tif.aux.xml",
             "\xef\xbb\xbf<?xml version='1.0'?>\r\n<PAMDataset><GeoTransform> 5e5, 3, 0, 5e6, 0, -4</GeoTransform>"
             "<PAMRasterBand band='1'><NoDataValue>1.2E+01</NoDataValue><Scale>2</Scale><Offset>5</Offset>"
             "<UnitType>ft</UnitType></PAMRasterBand></PAMDataset>");
  const Heightmap heightmap = read_heightmap("aux.tif");
  assert_int_equal(heightmap.nodata_count, 2);
  assert_near(heightmap.cell_m[1], 4, 0);
  assert_near(apply_scaling(heightmap.metres_from_sample, 10), 25 * 0.3048, 1e-9);
  ASSERT_COMMAND_FAILS(1, "it is also an input", "render", "aux.tif", "-o", "aux.tif.aux.xml");
  write_text("aux.tif.aux.xml", "<PAMDataset><PAMRasterBand>");
  ASSERT_COMMAND_FAILS(1, "aux.tif.aux.xml: this is not the XML", "info", "aux.tif");
}

TEST(test_world_file_and_prj_position_image) {
  write_raster("hill.png", &(RasterFixture){.driver = "PNG", .value = get_ramp_value, .type = GDT_Byte});
  write_text("hill.PGW", "10,0\r\n0\r\n0\r\n-20\r\n6000005\r\n1999990\r\n");
  Raster raster;
  assert_true(raster_open(&raster, "hill.png", nullptr));
  assert_memory_equal(raster.georeference.map_from_pixel, ((double[]){6e6, 10, 0, 2e6, 0, -20}), sizeof(double[6]));
  raster_close(&raster);
  /* This writes hill.prj, in ESRI's dialect and in US survey feet. */
  write_raster("hill.asc", &(RasterFixture){.driver = "AAIGrid",
                                            .value = get_ramp_value,
                                            .crs = "EPSG:2227",
                                            .transform = {6e6, 10, 0, 2e6, 0, -10}});
  assert_near(read_heightmap("hill.png").cell_m[1], 6.096, 1e-4);
  assert_near(read_heightmap("hill.asc").cell_m[0], 3.048, 1e-4);
  write_text("hill.PGW", "10\n0\n0\n");
  ASSERT_COMMAND_FAILS(1, "hill.PGW: a world file must contain six numbers", "info", "hill.png");
}

TEST(test_map_honours_band_scale_and_offset) {
  write_raster("mask.tif", &(RasterFixture){.value = get_ramp_value, .type = GDT_Byte, .scale = 0.04, .offset = 0.2});
  Image image;
  assert_true(
      overlay_map_read_image(&(MapOptions){.paths[TERRAIN_MAP_MASK] = "mask.tif"}, TERRAIN_MAP_MASK, 16, &image));
  assert_int_equal(image.rgba[0], 153);
  image_free(&image);
}

TEST(test_cell_size_is_true_in_any_projection) {
  /* The expected sizes follow from each projection's scale factors on the sphere, for cells of 100 map units. */
  static const struct {
    const char *crs;
    double x, y, cell_m[2];
  } cases[] = {
      {"+proj=cea +R=1000000", 0, 866025.4, {50, 200}},              /* at latitude 60 */
      {"+proj=stere +lat_0=90 +R=1000000", 0, -2e6, {50, 50}},       /* at the equator */
      {"+proj=stere +lat_0=90 +k=0.8 +R=1000000", 0, 0, {125, 125}}, /* at the pole */
      {"+proj=sinu +R=1000000", 1e6, 785398.2, {100, 141.42}},       /* sheared by 45 degrees */
      {"+proj=utm +zone=12 +datum=NAD27", 5e5, 4e6, {100, 100}},
  };
  for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
    write_raster("projected.tif", &(RasterFixture){.value = get_ramp_value,
                                                   .crs = cases[i].crs,
                                                   .transform = {cases[i].x - 800, 100, 0, cases[i].y + 600, 0, -100}});
    const Heightmap heightmap = read_heightmap("projected.tif");
    for (int axis = 0; axis < 2; axis++) assert_near(heightmap.cell_m[axis], cases[i].cell_m[axis], 0.01);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_aux_xml_overrides_raster),
      cmocka_unit_test(test_world_file_and_prj_position_image),
      cmocka_unit_test(test_map_honours_band_scale_and_offset),
      cmocka_unit_test(test_cell_size_is_true_in_any_projection),
  };
  return RUN_IN_TEMPORARY_DIRECTORY(tests);
}
