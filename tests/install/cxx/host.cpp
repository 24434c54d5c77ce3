#include <cstdio>
#include <sward/json.h>

int main() {
  const char text[] = R"({"layers": [{"form": "blades"}, {"form": "cards"}]})";
  SwardLook *look = nullptr;
  if (sward_look_create(nullptr, &look) || sward_json_read(look, text, sizeof text - 1, nullptr, nullptr)) return 1;
  std::printf("%s has %u layers\n", sward_version(), sward_look_layer_count(look));
  sward_look_destroy(look);
}
