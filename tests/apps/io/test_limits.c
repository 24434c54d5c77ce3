/* Tests that an input file cannot cause access to other files or to the network, or unbounded work. */
#include "support/cli/process.h"

#include <arpa/inet.h>
#include <errno.h>
#include <sward/sward.h>
#include <sys/inotify.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static int watch_open_events(const char *const *paths) {
  const int watcher = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
  for (; *paths; paths++) assert_true(inotify_add_watch(watcher, *paths, IN_OPEN) >= 0);
  return watcher;
}

static bool has_open_event(int watcher) {
  char events[4096];
  return read(watcher, events, sizeof events) > 0;
}

static void write_vrt(const char *path, const char *source) {
  char text[1024];
  (void)snprintf(text, sizeof text,
                 "<VRTDataset rasterXSize='16' rasterYSize='12'><VRTRasterBand dataType='Float32' band='1'>"
                 "<SimpleSource><SourceFilename>%s</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>",
                 source);
  write_text(path, text);
}

TEST(test_opens_no_referenced_file) {
  write_raster("other.tif", &(RasterFixture){.value = get_ramp_value});
  write_raster("hill.tif", &(RasterFixture){.value = get_ramp_value});
  GDALDatasetH hill = GDALOpen("hill.tif", GA_Update);
  GDALSetMetadataItem(hill, "OVERVIEW_FILE", "other.tif", "OVERVIEWS");
  GDALClose(hill);
  write_raster("plain.tif", &(RasterFixture){.value = get_ramp_value});
  write_vrt("plain.tif.msk", "other.tif");
  write_raster("hill.asc", &(RasterFixture){.driver = "AAIGrid", .value = get_ramp_value, .crs = "EPSG:32633"});
  write_vrt("disguised.tif", "other.tif");
  write_vrt("hill.tif.ovr", "other.tif");
  write_vrt("hill.tif.msk", "other.tif");
  write_text("hill.tfw", "5\n0\n0\n-5\n0\n0\n");
  write_text(
      "hill.tif.aux.xml",
      "<PAMDataset><Metadata domain='OVERVIEWS'><MDI key='OVERVIEW_FILE'>other.tif</MDI></Metadata></PAMDataset>");
  const int watcher =
      watch_open_events((const char *[]){"other.tif", "hill.tif.ovr", "hill.tif.msk", "plain.tif.msk", nullptr});

  assert_near(get_json_number(RUN_SWARD("info", "hill.tif", "--json"), "min"), get_ramp_value(0, 0, 0), 0);
  RUN_SWARD("info", "hill.asc");
  RUN_SWARD("info", "plain.tif");
  write_text("hill.prj", "other.tif");
  ASSERT_COMMAND_FAILS(1, "hill.prj: the coordinate system is not valid", "info", "hill.asc");
  write_text("hill.prj", "PROJCS[\"a\",GEOGCS[\"b\",DATUM[\"c\",SPHEROID[\"d\",6378137,0]],PRIMEM[\"e\",0],"
                         "UNIT[\"degree\",0.0174532925199433]],PROJECTION[\"Mercator_1SP\"],UNIT[\"metre\",1],"
                         "EXTENSION[\"PROJ4\",\"+proj=merc +R=6378137 +nadgrids=./other.tif\"]]");
  RUN_SWARD("info", "hill.asc");
  write_text("hill.prj", "PROJCS[\"a\",EXTENSION[\"PROJ4\",\"+init=./other.tif:1\"]]");
  ASSERT_COMMAND_FAILS(1, "refers to another file", "info", "hill.asc");
  ASSERT_COMMAND_FAILS(1, "not a GeoTIFF", "info", "disguised.tif");
  ASSERT_COMMAND_FAILS(1, "No such file", "info", "GTIFF_DIR:1:other.tif");
  ASSERT_COMMAND_FAILS(1, "No such file", "info", "vrt://other.tif");
  assert_false(has_open_event(watcher));
  RUN_SWARD("info", "other.tif");
  assert_true(has_open_event(watcher));
  close(watcher);
}

TEST(test_makes_no_network_request) {
  const int server = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (server < 0) {
    fail_msg("cannot create the loopback server: %s", strerror(errno));
    return;
  }
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  socklen_t length = sizeof address;
  assert_int_equal(bind(server, (void *)&address, length), 0);
  assert_int_equal(listen(server, 8), 0);
  assert_int_equal(getsockname(server, (void *)&address, &length), 0);
  /* If the guard fails, the request goes to this loopback server instead of a proxy, and times out quickly. */
  setenv("no_proxy", "*", 1);
  setenv("GDAL_HTTP_TIMEOUT", "1", 1);
  char url[64];
  (void)snprintf(url, sizeof url, "/vsicurl/http://127.0.0.1:%d/a.tif", ntohs(address.sin_port));
  write_vrt("remote.vrt", url);

  ASSERT_COMMAND_FAILS(1, "not a GeoTIFF", "info", "remote.vrt");
  ASSERT_COMMAND_FAILS(1, "No such file", "info", url);
  ASSERT_COMMAND_FAILS(1, "No such file", "info", url + strlen("/vsicurl/"));
  assert_int_equal(accept(server, nullptr, nullptr), -1);
  assert_int_equal(errno, EAGAIN);
  close(server);
}

TEST(test_rejects_fifo_without_blocking) {
  assert_int_equal(mkfifo("pipe.tif", 0600), 0);
  ASSERT_COMMAND_FAILS(1, "not a regular file", "info", "pipe.tif");
}

TEST(test_rejects_oversized_raster_before_decoding) {
  write_raster("wide.tif", &(RasterFixture){.columns = 70000, .rows = 2, .options = {"SPARSE_OK=YES"}});
  write_raster("huge.tif",
               &(RasterFixture){.columns = 30000, .rows = 30000, .options = {"SPARSE_OK=YES", "TILED=YES"}});
  write_raster("strip.tif", &(RasterFixture){.columns = 20000,
                                             .rows = 20000,
                                             .options = {"SPARSE_OK=YES", "BLOCKYSIZE=20000", "COMPRESS=LZW"}});
  write_raster("cutout.tif", &(RasterFixture){.columns = 20000, .rows = 20000, .options = {"SPARSE_OK=YES"}});
  write_text("huge.raw", "");
  assert_int_equal(truncate("huge.raw", 2LL * 40000 * 40000), 0);
  ASSERT_COMMAND_FAILS_EARLY(1, "limit of 65536 per side", "info", "wide.tif");
  ASSERT_COMMAND_FAILS_EARLY(1, "30000 x 30000", "render", "huge.tif", "-o", "out.png");
  ASSERT_COMMAND_FAILS_EARLY(1, "30000 x 30000", "render", "--mask", "huge.tif", "-o", "out.png");
  ASSERT_COMMAND_FAILS_EARLY(1, "40000 x 40000", "info", "huge.raw");
  ASSERT_COMMAND_FAILS_EARLY(1, "TILED=YES", "info", "strip.tif");
  ASSERT_COMMAND_FAILS_EARLY(1, "limit of 16384 per side", "atlas", "cutout.tif", "-o", "out.png");
}

TEST(test_rejects_oversized_decode_unit) {
  write_exr("tile.exr",
            (ExrFixture){.channels = "Y", .columns = 16384, .rows = 16384, .tile_side = 16384, .header_only = true});
  ASSERT_COMMAND_FAILS_EARLY(1, "row of tiles exceeds the limit of 512 MB", "info", "tile.exr");
  /* The header of a lossless 16384 x 16384 image. */
  write_bytes("huge.webp", (char[40]){"RIFF\x20\0\0\0WEBPVP8L\x14\0\0\0\x2f\xff\xff\xff\x0f"}, 40);
  ASSERT_COMMAND_FAILS_EARLY(1, "exceeds the limit for WebP", "info", "huge.webp");
}

/* Each large file contains 256 MB of samples. */
TEST(test_streams_large_terrain_in_bounded_memory) {
  write_raster("small.tif", &(RasterFixture){});
  write_raster("large.tif", &(RasterFixture){.columns = 8192, .rows = 8192, .options = {"SPARSE_OK=YES", "TILED=YES"}});
  write_exr(
      "large.exr",
      (ExrFixture){
          .channels = "Y", .type = EXR_PIXEL_FLOAT, .compression = EXR_COMPRESSION_ZIP, .columns = 8192, .rows = 8192});
  const double baseline_megabytes = RUN_SWARD("info", "small.tif")->peak_megabytes;
  assert_between(RUN_SWARD("info", "large.tif")->peak_megabytes, 0, baseline_megabytes + 100);
  assert_between(RUN_SWARD("info", "large.exr")->peak_megabytes, 0, baseline_megabytes + 100);
}

TEST(test_rejects_cutouts_over_atlas_limits) {
  write_raster("small.tif", &(RasterFixture){.value = get_ramp_value});
  write_raster("large.tif", &(RasterFixture){.columns = 16384, .rows = 16384, .options = {"SPARSE_OK=YES"}});
  ASSERT_COMMAND_FAILS_EARLY(1, "268 million pixels in total", "atlas", "small.tif", "large.tif", "-o", "out.png");
  const char *arguments[3 + SWARD_MAX_ATLAS_CELLS + 2] = {"atlas", "-o", "out.png"};
  for (int i = 0; i <= SWARD_MAX_ATLAS_CELLS; i++) arguments[3 + i] = "large.tif";
  run_limited_sward_expecting_failure(1, "limit of 64 per atlas", arguments);
}

TEST(test_rejects_too_many_layers) {
  json_t *look = json_pack("{s:[]}", "layers");
  for (int i = 0; i <= SWARD_MAX_LAYERS; i++)
    assert_int_equal(json_array_append_new(json_object_get(look, "layers"), json_pack("{s:s}", "form", "tufts")), 0);
  assert_int_equal(json_dump_file(look, "layered.json", 0), 0);
  json_decref(look);
  ASSERT_COMMAND_FAILS_EARLY(1, "16 layers", "render", "--look=layered.json", "-o", "out.png");
}

TEST(test_rejects_cell_size_and_height_out_of_range) {
  write_raster("coarse.tif",
               &(RasterFixture){.value = get_ramp_value, .crs = "EPSG:32633", .transform = {0, 2e5, 0, 0, 0, -2e5}});
  ASSERT_COMMAND_FAILS_EARLY(1, "outside 0.001 to 100000 m", "render", "coarse.tif", "-o", "out.png");
  write_raster("tall.tif", &(RasterFixture){.value = get_ramp_value, .scale = 1e5, .unit = "m"});
  ASSERT_COMMAND_FAILS_EARLY(1, "exceed the limit of 1e+06 m", "render", "tall.tif", "--cell=1", "-o", "out.png");
}

TEST(test_rejects_oversized_output_image) {
  ASSERT_COMMAND_FAILS_EARLY(2, "from 1 to 8192", "render", "--size", "100000x100000", "-o", "out.png");
}

TEST(test_rejects_oversized_look_file) {
  write_text("huge.json", "{");
  assert_int_equal(truncate("huge.json", 1LL << 32), 0);
  ASSERT_COMMAND_FAILS_EARLY(1, "at most 1048576 bytes", "looks", "huge.json");
  static char brackets[500000];
  memset(brackets, '[', sizeof brackets);
  write_bytes("deep.json", brackets, sizeof brackets);
  ASSERT_COMMAND_FAILS_EARLY(1, "nested more than 8 deep", "looks", "deep.json");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_opens_no_referenced_file),
      cmocka_unit_test(test_makes_no_network_request),
      cmocka_unit_test(test_rejects_fifo_without_blocking),
      cmocka_unit_test(test_rejects_oversized_raster_before_decoding),
      cmocka_unit_test(test_rejects_oversized_decode_unit),
      cmocka_unit_test(test_streams_large_terrain_in_bounded_memory),
      cmocka_unit_test(test_rejects_cutouts_over_atlas_limits),
      cmocka_unit_test(test_rejects_too_many_layers),
      cmocka_unit_test(test_rejects_cell_size_and_height_out_of_range),
      cmocka_unit_test(test_rejects_oversized_output_image),
      cmocka_unit_test(test_rejects_oversized_look_file),
  };
  return RUN_IN_TEMPORARY_DIRECTORY(tests);
}
