// For bindings/agreement: continues the saved world in FILE, as saved.rs there does. With no FILE, it
// prints the version and the determinism hash.
#include <inttypes.h>

#include "check.h"

enum { MOST = 1 << 20 };

static void print_scene(const RectlideWorld *world) {
  static char text[MOST];
  RectlideHandle handles[256];
  RectlideScene *scene;
  size_t count;
  OK(rectlide_scene_new(&scene));
  OK(rectlide_world_handles(world, handles, 256, &count));
  for (size_t k = 0; k < count; k++) {
    RectlideBody body = body_of(world, handles[k]);
    sprintf(text, "%zu", k + 1);
    OK(rectlide_scene_add(scene, text, &body));
  }
  OK(rectlide_write_scene("end.csv", scene, text, MOST, &count));
  fputs(text, stdout);
  OK(rectlide_scene_free(scene));
}

int main(int count, char **words) {
  if (count == 1) {
    uint64_t hash;
    OK(rectlide_determinism_hash(&hash));
    return printf("%s %" PRIu64 "\n", rectlide_version(), hash) < 0;
  }
  static uint8_t bytes[MOST];
  FILE *file = fopen(words[1], "rb");
  CHECK(file);
  RectlideWorld *world;
  OK(rectlide_world_from_bytes(bytes, fread(bytes, 1, MOST, file), &world));
  fclose(file);

  RectlideStepOptions options;
  RectlideShape circle;
  RectlideHandle ball = 0;
  OK(rectlide_step_options_init(&options, sizeof options));
  options.gravity = vec(0.3, -9.8);
  OK(rectlide_shape_circle(vec(0, 2), 0.5, &circle));
  for (int step = 0; step < 60; step++) {
    if (step % 20 == 10) {
      if (ball) OK(rectlide_world_remove(world, ball));
      ball = add(world, circle, RECTLIDE_BODY_KIND_DYNAMIC, 0);
    }
    RectlideEvent events[256];
    size_t event_count;
    OK(rectlide_world_step(world, 1.0 / 60, &options, NULL));
    OK(rectlide_world_events(world, events, 256, &event_count));
    printf("%016" PRIx64 " %zu\n", checksum_of(world), event_count);
  }
  print_scene(world);
  OK(rectlide_world_free(world));
}
