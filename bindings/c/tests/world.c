// The world: bodies, queries, the mover, steps, events and saved bytes.
#include <math.h>

#include "check.h"

enum { FLOOR = 1, WALL, HERO };
static RectlideWorld *world;
static RectlideHandle ground, wall, hero, found[8];
static size_t count;

// A floor at y = 0, a wall from x = 5 to 7, and a hero of side 2 in the air at (0, 3).
static void in_a_room(void (*test)(void)) {
  OK(rectlide_world_new(&world));
  ground = add(world, box(0, -1, 40, 2), RECTLIDE_BODY_KIND_STATIC, FLOOR);
  wall = add(world, box(6, 5, 2, 10), RECTLIDE_BODY_KIND_STATIC, WALL);
  hero = add(world, box(0, 3, 2, 2), RECTLIDE_BODY_KIND_CHARACTER, HERO);
  test();
  OK(rectlide_world_free(world));
}

static RectlideStepReport run(RectlideWorld *it, int steps) {
  RectlideStepOptions options;
  RectlideStepReport report;
  OK(rectlide_step_options_init(&options, sizeof options));
  options.gravity.y = -8;
  while (steps--) OK(rectlide_world_step(it, 0.0625, &options, &report));
  return report;
}

static void bodies(void) {
  RectlideBody body = body_of(world, hero);
  body.kind = RECTLIDE_BODY_KIND_KINEMATIC, body.one_way = RECTLIDE_FACE_MAX_Y, body.sensor = true;
  body.velocity = vec(1, 2), body.omega = 3, body.mass = 4, body.gravity_scale = 5;
  body.restitution = 0.5, body.friction = 0.25, body.layers = (RectlideLayers){6, 7};
  OK(rectlide_world_edit(world, hero, &body));
  body.mass = -1;
  FAILS(INVALID_ARGUMENT, "mass", rectlide_world_edit(world, hero, &body));
  body = body_of(world, hero);
  CHECK(body.kind == RECTLIDE_BODY_KIND_KINEMATIC && body.one_way == RECTLIDE_FACE_MAX_Y && body.sensor);
  CHECK(body.velocity.y == 2 && body.omega == 3 && body.mass == 4 && body.gravity_scale == 5);
  CHECK(body.restitution == 0.5 && body.friction == 0.25 && body.layers.layer == 6 && body.layers.mask == 7);

  OK(rectlide_shape_circle(vec(1, 1), 1, &body.shape));
  OK(rectlide_world_set_shape(world, hero, &body.shape));
  OK(rectlide_world_translate(world, hero, vec(2, 0)));
  CHECK(body_of(world, hero).shape.outline == RECTLIDE_OUTLINE_ROUND && body_of(world, hero).shape.cx == 3);

  uint64_t data;
  OK(rectlide_world_set_data(world, hero, UINT64_MAX));
  OK(rectlide_world_data(world, hero, &data));
  OK(rectlide_world_remove(world, ground));
  RectlideHandle late = add(world, body.shape, RECTLIDE_BODY_KIND_DYNAMIC, 0);
  OK(rectlide_world_handles(world, found, 8, &count));
  CHECK(data == UINT64_MAX && count == 3 && found[0] == wall && found[2] == late);
}

static bool is_not_hero(void *calls, RectlideHandle body, uint64_t data) {
  ++*(int *)calls;
  OK(rectlide_world_len(world, &count));
  FAILS(BUSY, "in use", rectlide_world_remove(world, body));
  FAILS(BUSY, "in use", rectlide_world_free(world));
  return data != HERO;
}

static void queries(void) {
  const RectlideShape region = box(3, 3, 8, 4), shot = box(-4, 3, 2, 2);
  OK(rectlide_world_optimize(world));
  OK(rectlide_world_bring_to_front(world, ground));
  OK(rectlide_world_at_point(world, vec(6, 0), NULL, found, 8, &count));
  CHECK(count == 2 && found[0] == ground && found[1] == wall);
  OK(rectlide_world_in_region(world, &region, NULL, found, 8, &count));
  CHECK(count == 2 && found[0] == wall && found[1] == hero);
  OK(rectlide_world_contained_in(world, &region, NULL, found, 8, &count));
  CHECK(count == 1 && found[0] == hero);

  bool fits[2];
  OK(rectlide_world_fits(world, &shot, NULL, &fits[0]));
  OK(rectlide_world_fits(world, &region, NULL, &fits[1]));
  CHECK(fits[0] && !fits[1]);
  RectlideClosestPoints closest;
  OK(rectlide_world_nearest(world, vec(3.5, 8), NULL, found, &closest));
  CHECK(found[0] == wall && closest.distance == 1.5);
  RectlideBodyRayHit hits[4];
  OK(rectlide_world_raycast_all(world, vec(-3, 3), vec(16, 0), NULL, hits, 4, &count));
  CHECK(count == 2 && hits[0].body == hero && hits[1].ray.fraction == 0.5);

  int calls = 0;
  RectlideQuery query;
  RectlideImpact impact;
  OK(rectlide_query_init(&query, sizeof query));
  query.matching = is_not_hero, query.context = &calls;
  OK(rectlide_world_cast(world, &shot, vec(16, 0), &query, found, &impact));
  CHECK(found[0] == wall && impact.time == 0.5 && calls >= 2);
  query.ignoring = wall;
  OK(rectlide_world_raycast(world, vec(-3, 3), vec(16, 0), &query, hits));
  CHECK(hits[0].body == 0 && !hits[0].ray.hit);
}

static uint32_t at_the_wall(void *response, RectlideHandle obstacle, uint64_t data) {
  CHECK(body_of(world, obstacle).kind == RECTLIDE_BODY_KIND_STATIC);
  return data == WALL ? *(uint32_t *)response : RECTLIDE_RESPONSE_SLIDE;
}

static void mover(void) {
  RectlideMove moved;
  OK(rectlide_move_init(&moved, sizeof moved));
  moved.contacts = malloc(sizeof *moved.contacts), moved.contact_capacity = 1;
  moved.touching = malloc(2 * sizeof *moved.touching), moved.touching_capacity = 2;
  moved.velocity = vec(3, -3);
  OK(rectlide_world_move_and_slide(world, hero, vec(8, -8), NULL, &moved));
  CHECK(moved.position.x == 4 && moved.position.y == 1 && moved.velocity.x == 0 && moved.velocity.y == 0);
  CHECK(moved.ground.body == ground && moved.wall.body == wall && moved.ceiling.body == 0);
  CHECK(moved.contact_count == 2 && moved.contacts[0].body == ground && moved.contacts[0].time == 0.25);
  CHECK(moved.touching_count == 2 && moved.touching[1].length == 2);

  uint32_t response = 99;
  FAILS(INVALID_ARGUMENT, "answer is 99",
        rectlide_world_move_with(world, hero, vec(6, 0), NULL, at_the_wall, &response, &moved));
  response = RECTLIDE_RESPONSE_CROSS;
  OK(rectlide_world_preview_move(world, hero, vec(6, 0), NULL, at_the_wall, &response, &moved));
  CHECK(moved.position.x == 10 && body_of(world, hero).shape.cx == 4);
  OK(rectlide_world_move_with(world, hero, vec(6, 0), NULL, at_the_wall, &response, &moved));
  CHECK(body_of(world, hero).shape.cx == 10 && moved.contacts[0].response == RECTLIDE_RESPONSE_CROSS);
  free(moved.contacts), free(moved.touching);

  bool yes;
  OK(rectlide_world_resize(world, hero, vec(2, 1), RECTLIDE_FACE_MIN_Y, &yes));
  CHECK(yes && body_of(world, hero).shape.cy == 0.5);
  RectlideMoveOptions options;
  OK(rectlide_move_options_init(&options, sizeof options));
  options.step_height = 3;
  OK(rectlide_world_set_move_options(world, hero, &options));
  options.step_height = 0;
  OK(rectlide_world_move_options(world, hero, &options, &yes));
  CHECK(yes && options.step_height == 3);
  OK(rectlide_world_set_move_options(world, hero, NULL));
  OK(rectlide_world_move_options(world, hero, &options, &yes));
  CHECK(!yes);
}

static void steps(void) {
  RectlideEvent events[4];
  RectlideMove moved;
  RectlideHandle shot = add(world, box(2, 8, 1, 1), RECTLIDE_BODY_KIND_DYNAMIC, 0);
  RectlideBody body = body_of(world, shot);
  body.velocity.x = 10;
  OK(rectlide_world_edit(world, shot, &body));
  OK(rectlide_move_init(&moved, sizeof moved));
  OK(rectlide_world_last_move(world, hero, &moved));
  CHECK(!moved.happened);
  OK(rectlide_world_step(world, 1, NULL, NULL));
  OK(rectlide_world_events(world, events, 4, &count));
  CHECK(count == 1 && events[0].kind == RECTLIDE_EVENT_KIND_BEGIN && events[0].a == wall && events[0].b == shot);
  NEAR(events[0].time, 0.25);
  NEAR(events[0].speed, 10);

  bool is_asleep;
  CHECK(run(world, 80).awake == 0);
  OK(rectlide_world_is_asleep(world, shot, &is_asleep));
  OK(rectlide_world_last_move(world, hero, &moved));
  OK(rectlide_world_contacts_of(world, hero, found, 8, &count));
  CHECK(is_asleep && moved.ground.body == ground && count == 1 && found[0] == ground);
}

static void contacts_by_hand(void) {
  RectlideEvent event;
  RectlideBodyPair pair;
  OK(rectlide_world_translate(world, hero, vec(5, 0)));
  OK(rectlide_world_pairs(world, NULL, &pair, 1, &count));
  CHECK(count == 1 && pair.a + pair.b == wall + hero);
  OK(rectlide_world_update_contacts(world, NULL));
  OK(rectlide_world_remove(world, hero));
  OK(rectlide_world_update_contacts(world, NULL));
  OK(rectlide_world_events(world, &event, 1, &count));
  CHECK(count == 1 && event.kind == RECTLIDE_EVENT_KIND_END && event.b == hero);
}

static void saving(void) {
  RectlideWorld *opened, *copy;
  size_t size;
  uint64_t data[2];
  run(world, 3);
  FAILS(BUFFER_TOO_SMALL, "capacity is 0", rectlide_world_to_bytes(world, NULL, 0, &size));
  uint8_t *bytes = malloc(size);
  FAILS(BUFFER_TOO_SMALL, "capacity is 8", rectlide_world_to_bytes(world, bytes + size - 8, 8, &count));
  CHECK(count == size && !memcmp(bytes + size - 8, "RECTLIDE", 8));
  OK(rectlide_world_to_bytes(world, bytes, size, &size));
  OK(rectlide_world_from_bytes(bytes, size, &opened));
  OK(rectlide_world_clone(world, &copy));
  OK(rectlide_world_remove(world, wall));
  CHECK(checksum_of(world) != checksum_of(copy));
  OK(rectlide_world_restore(world, bytes, size));
  OK(rectlide_world_data(world, hero, &data[0]));
  OK(rectlide_world_data(world, wall, &data[1]));
  CHECK(data[0] == HERO && data[1] == 0);

  FAILS(BAD_DATA, "cut short", rectlide_world_restore(world, bytes, size - 1));
  bytes[99] ^= 1;
  FAILS(BAD_DATA, "damaged", rectlide_world_from_bytes(bytes, size, &opened));
  run(world, 20), run(opened, 20), run(copy, 20);
  CHECK(checksum_of(world) == checksum_of(copy) && checksum_of(opened) == checksum_of(copy));
  OK(rectlide_world_free(opened));
  OK(rectlide_world_free(copy));
  free(bytes);
}

static void mistakes(void) {
  RectlideBody body = body_of(world, wall), bare = {0};
  OK(rectlide_world_remove(world, wall));
  uint64_t before = checksum_of(world);
  FAILS(STALE_HANDLE, "", rectlide_world_remove(world, wall));
  FAILS(STALE_HANDLE, "", rectlide_world_body(world, 0, &body));
  FAILS(STALE_HANDLE, "", rectlide_world_translate(world, UINT64_MAX, vec(0, 0)));
  FAILS(NULL_POINTER, "world is null", rectlide_world_step(NULL, 1, NULL, NULL));
  FAILS(NULL_POINTER, "handle is null", rectlide_world_insert(world, &body, 0, NULL));
  FAILS(NULL_POINTER, "moved is null", rectlide_world_move_and_slide(world, hero, vec(1, 0), NULL, NULL));
  FAILS(NULL_POINTER, "bytes is null", rectlide_world_restore(world, NULL, 9));
  FAILS(INVALID_ARGUMENT, "rectlide_body_init", rectlide_world_insert(world, &bare, 0, found));
  FAILS(INVALID_ARGUMENT, "NaN", rectlide_world_step(world, NAN, NULL, NULL));
  body.kind = 9;
  FAILS(INVALID_ARGUMENT, "kind is 9", rectlide_world_insert(world, &body, 0, found));
  CHECK(checksum_of(world) == before);
  OK(rectlide_world_free(NULL));
}

int main(void) {
  in_a_room(bodies);
  in_a_room(queries);
  in_a_room(mover);
  in_a_room(steps);
  in_a_room(contacts_by_hand);
  in_a_room(saving);
  in_a_room(mistakes);
}
