// What the test programs share.
#include <rectlide.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == RECTLIDE_STATUS_OK)
#define FAILS(status, words, call) CHECK((call) == RECTLIDE_STATUS_##status && strstr(rectlide_last_error(), words))
#define NEAR(found, expected) CHECK((found) - (expected) < 1e-6 && (expected) - (found) < 1e-6)

static inline void check(bool holds, const char *condition, const char *file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: %s\nthe last error: %s\n", file, line, condition, rectlide_last_error());
  exit(1);
}

static inline RectlideVec2 vec(double x, double y) {
  RectlideVec2 it = {x, y};
  return it;
}

static inline RectlideShape box(double cx, double cy, double width, double height) {
  RectlideShape it;
  OK(rectlide_shape_box(vec(cx, cy), vec(width, height), 0, &it));
  return it;
}

static inline RectlideHandle add(RectlideWorld *world, RectlideShape shape, RectlideBodyKind kind, uint64_t data) {
  RectlideBody body;
  RectlideHandle handle;
  OK(rectlide_body_init(&body, sizeof body));
  body.shape = shape;
  body.kind = kind;
  OK(rectlide_world_insert(world, &body, data, &handle));
  return handle;
}

static inline RectlideBody body_of(const RectlideWorld *world, RectlideHandle handle) {
  RectlideBody body;
  OK(rectlide_body_init(&body, sizeof body));
  OK(rectlide_world_body(world, handle, &body));
  return body;
}

static inline uint64_t checksum_of(const RectlideWorld *world) {
  uint64_t checksum;
  OK(rectlide_world_checksum(world, &checksum));
  return checksum;
}
