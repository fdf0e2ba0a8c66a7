// Shapes, pair questions, all pairs and scenes, on cases that can be worked out on paper.
#include <math.h>

#include "check.h"

static const RectlidePolicy TOUCHING = {.touch = RECTLIDE_TOUCH_INCLUDE};
static const double QUARTER_TURN = 1.5707963267948966;

static RectlideGeometry geometry_of(const RectlideShape *shape) {
  RectlideGeometry geometry;
  OK(rectlide_shape_geometry(shape, &geometry));
  return geometry;
}

static double area_of(const RectlideShape *pieces, size_t count) {
  double area = 0;
  while (count--) area += geometry_of(&pieces[count]).area;
  return area;
}

static void shapes(void) {
  RectlideShape it, pieces[16];
  size_t count;
  OK(rectlide_shape_from_bounds(vec(0.1, 0), vec(100.3, 1), &it));
  CHECK(geometry_of(&it).min.x == 0.1 && geometry_of(&it).max.x == 100.3);
  OK(rectlide_shape_from_degrees(vec(0, 0), vec(4, 2), 90, &it));
  OK(rectlide_shape_translated(&it, vec(10, 0), &it));
  CHECK(geometry_of(&it).max.x == 11 && geometry_of(&it).max.y == 2);
  OK(rectlide_shape_capsule(vec(-2, 0), vec(2, 0), 1, &it));
  OK(rectlide_shape_rotated(&it, QUARTER_TURN, &it));
  NEAR(geometry_of(&it).max.y, 3);
  CHECK(geometry_of(&it).radius == 1 && geometry_of(&it).vertex_count == 2);
  OK(rectlide_shape_segment(vec(0, 0), vec(3, 4), &it));
  CHECK(geometry_of(&it).area == 0 && geometry_of(&it).vertex_count == 2);

  const RectlideVec2 ell[] = {{0, 0}, {8, 0}, {8, 4}, {4, 4}, {4, 6}, {0, 6}}, hole[] = {{1, 1}, {3, 1}, {1, 3}};
  const RectlideRing ring = {hole, 3};
  OK(rectlide_split_polygon(ell, 6, pieces, 16, &count));
  CHECK(area_of(pieces, count) == 40);
  OK(rectlide_split_polygon_with_holes(ell, 6, &ring, 1, pieces, 16, &count));
  CHECK(area_of(pieces, count) == 38);
  OK(rectlide_split_polyline(ell, 6, pieces, 16, &count));
  CHECK(count == 5);
  FAILS(INVALID_ARGUMENT, "convex", rectlide_shape_polygon(ell, 6, &it));
}

static void still_pairs(void) {
  const RectlideShape shelf = {.cx = 2, .cy = 2, .width = 4, .height = 4};
  const RectlideShape cart = box(4.5, 2, 3, 2), far = box(8, 9, 2, 2), flush = box(1, 1, 2, 2);
  RectlideContactPoints found;
  OK(rectlide_contact(&shelf, &cart, NULL, &found.contact));
  CHECK(found.contact.hit && found.contact.depth == 1 && found.contact.normal.x == 1);
  OK(rectlide_contact(&shelf, &far, NULL, &found.contact));
  CHECK(!found.contact.hit);
  OK(rectlide_contact_points(&shelf, &cart, NULL, &found));
  CHECK(found.point_count == 2 && found.points[0].y * found.points[1].y == 3);

  double number;
  RectlideClosestPoints closest;
  OK(rectlide_distance(&shelf, &far, &number));
  OK(rectlide_closest_points(&shelf, &far, &closest));
  CHECK(number == 5 && closest.distance == 5 && closest.on_a.x == 4 && closest.on_b.y == 8);
  OK(rectlide_intersection_area(&shelf, &cart, &number));
  CHECK(number == 2);
  OK(rectlide_iou(&shelf, &cart, &number));
  NEAR(number, 0.1);

  bool yes[4];
  uint32_t relation;
  RectlideShape ball, ramp;
  const RectlideVec2 corners[] = {{3, 4}, {9, 4}, {4, 9}};
  OK(rectlide_shape_circle(vec(0, 0), 5, &ball));
  OK(rectlide_shape_polygon(corners, 3, &ramp));
  OK(rectlide_relation(&ball, &ramp, NULL, &relation));
  OK(rectlide_collides(&ball, &ramp, NULL, &yes[0]));
  OK(rectlide_collides(&ball, &ramp, &TOUCHING, &yes[1]));
  OK(rectlide_contains(&shelf, &flush, NULL, &yes[2]));
  OK(rectlide_contains_point(&ball, vec(3, 4), NULL, &yes[3]));
  CHECK(relation == RECTLIDE_RELATION_TOUCHING && !yes[0] && yes[1] && yes[2] && yes[3]);
}

static void moving_pairs(void) {
  const RectlideShape shot = box(0, 0, 2, 2), wall = box(51, 0, 0, 10), door = box(3, -3, 6, 0);
  RectlideImpact impact;
  OK(rectlide_cast(&shot, vec(100, 0), &wall, vec(0, 0), NULL, &impact));
  CHECK(impact.hit && impact.time == 0.5 && impact.normal.x == 1 && impact.has_exit && !impact.start.hit);
  RectlideRayHit ray;
  OK(rectlide_raycast(vec(-5, 0), vec(8, 0), &shot, NULL, &ray));
  CHECK(ray.fraction == 0.5 && ray.exit == 0.75 && ray.surface_normal.x == -1);

  // The door meets the corner at (1, -1) when it has turned by atan(2).
  const RectlideMotion swing = {.turn = QUARTER_TURN, .has_pivot = true, .pivot = {0, -3}}, rest = {.turn = 0};
  RectlideSweepOptions options;
  RectlideShape open;
  OK(rectlide_sweep_options_init(&options, sizeof options));
  OK(rectlide_sweep(&door, &swing, &shot, &rest, &options, &impact));
  NEAR(impact.time * QUARTER_TURN, 1.1071487177940904);
  OK(rectlide_pose(&door, &swing, 1, &open));
  NEAR(open.cy, 0);
}

static void all_pairs(void) {
  enum { SHAPES = 40, MOST = SHAPES * SHAPES };
  RectlideShape all[SHAPES];
  RectlideLayers layers[SHAPES];
  RectlidePair pairs[MOST];
  for (int k = 0; k < SHAPES; k++) {
    OK(rectlide_shape_box(vec(k * 7 % 13, k * 5 % 11), vec(3, 1), k, &all[k]));
    layers[k] = (RectlideLayers){1u << k % 2, 1u << k % 2};
  }
  size_t count, seen = 0;
  OK(rectlide_pairs(all, layers, SHAPES, NULL, pairs, MOST, &count));
  for (uint32_t a = 0; a < SHAPES; a++) {
    for (uint32_t b = a + 2; b < SHAPES; b += 2) {
      bool collides;
      OK(rectlide_collides(&all[a], &all[b], NULL, &collides));
      if (collides) CHECK(seen < count && pairs[seen].a == a && pairs[seen++].b == b);
    }
  }
  CHECK(count == seen && count > 2);

  // On the heap, valgrind would see a write past the end.
  RectlidePair *two = malloc(2 * sizeof *two);
  FAILS(BUFFER_TOO_SMALL, "capacity is 2", rectlide_pairs(all, layers, SHAPES, NULL, two, 2, &count));
  CHECK(count == seen && !memcmp(two, pairs, 2 * sizeof *two));
  free(two);

  RectlidePairsOptions options;
  OK(rectlide_pairs_options_init(&options, sizeof options));
  options.has_within = true;
  options.within = 100;
  OK(rectlide_pairs_between(all, 3, all, 5, &options, pairs, MOST, &count));
  CHECK(count == 15);
  options.max_pairs = 14;
  FAILS(TOO_MANY, "14", rectlide_pairs_between(all, 3, all, 5, &options, pairs, MOST, &count));
  OK(rectlide_pairs(NULL, NULL, 0, NULL, NULL, 0, &count));
  CHECK(count == 0);
}

static void scenes(void) {
  RectlideScene *scene;
  RectlideBody body;
  char text[200];
  size_t count;
  OK(rectlide_body_init(&body, sizeof body));
  body.shape = box(1, 2, 2, 4);
  body.sensor = true;
  OK(rectlide_scene_new(&scene));
  OK(rectlide_scene_add(scene, "gate", &body));
  FAILS(INVALID_ARGUMENT, "UTF-8", rectlide_scene_add(scene, "\xff", &body));
  FAILS(INVALID_ARGUMENT, ".csv or .json", rectlide_write_scene("yard", scene, text, sizeof text, &count));
  OK(rectlide_write_scene("yard.csv", scene, text, sizeof text, &count));
  CHECK(!strcmp(text, "id,cx,cy,width,height,angle,sensor\ngate,1,2,2,4,0,true\n") && count == strlen(text) + 1);
  OK(rectlide_scene_free(scene));

  const char *file = "id;x;y;w;h;sensor\ndoor;0;0;1,5;2;maybe\n";
  FAILS(BAD_DATA, "yard.csv", rectlide_read_scene("yard.csv", file, 4, &scene));
  OK(rectlide_read_scene("yard.csv", file, strlen(file), &scene));
  OK(rectlide_scene_len(scene, &count));
  OK(rectlide_scene_body(scene, 0, &body));
  CHECK(count == 1 && body.shape.width == 1.5 && !body.sensor);
  OK(rectlide_scene_id(scene, 0, text, sizeof text, &count));
  CHECK(!strcmp(text, "door"));
  OK(rectlide_scene_warnings(scene, text, sizeof text, &count));
  CHECK(strstr(text, "maybe"));
  FAILS(INVALID_ARGUMENT, "index is 1", rectlide_scene_body(scene, 1, &body));
  OK(rectlide_scene_free(scene));
  OK(rectlide_scene_free(NULL));
}

static void mistakes(void) {
  const RectlideShape unit = box(0, 0, 1, 1), lost = {.cx = NAN}, odd = {.outline = 9};
  const RectlideShape hull = {.outline = RECTLIDE_OUTLINE_HULL, .point_count = 99};
  const RectlidePolicy policy = {.touch = 7};
  bool answer;
  size_t count;
  FAILS(NULL_POINTER, "b is null", rectlide_collides(&unit, NULL, NULL, &answer));
  FAILS(NULL_POINTER, "collides is null", rectlide_collides(&unit, &unit, NULL, NULL));
  FAILS(INVALID_ARGUMENT, "NaN", rectlide_collides(&lost, &unit, NULL, &answer));
  FAILS(INVALID_ARGUMENT, "b: outline is 9", rectlide_collides(&unit, &odd, NULL, &answer));
  FAILS(INVALID_ARGUMENT, "point_count is 99", rectlide_collides(&hull, &unit, NULL, &answer));
  FAILS(INVALID_ARGUMENT, "touch is 7", rectlide_collides(&unit, &unit, &policy, &answer));
  FAILS(NULL_POINTER, "pairs is null", rectlide_pairs(&unit, NULL, 1, NULL, NULL, 1, &count));
  FAILS(INVALID_ARGUMENT, "cannot have", rectlide_pairs(&unit, NULL, SIZE_MAX, NULL, NULL, 0, &count));
  RectlidePairsOptions bare = {0};
  FAILS(INVALID_ARGUMENT, "rectlide_pairs_options_init", rectlide_pairs(&unit, NULL, 1, &bare, NULL, 0, &count));
  FAILS(INVALID_ARGUMENT, "size is 8", rectlide_pairs_options_init(&bare, 8));
}

int main(void) {
  shapes();
  still_pairs();
  moving_pairs();
  all_pairs();
  scenes();
  mistakes();
}
