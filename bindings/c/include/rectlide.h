/* rectlide: exact collision detection in 2D. Generated from bindings/c/src; do not edit.
 *
 * - A call that can fail returns a status, and rectlide_last_error says why. It has then changed nothing,
 *   unless its comment says so.
 * - A pointer may be null only where its comment says so. Null options are the defaults.
 * - A struct that begins with `struct_size` is first given to its _init function.
 * - A list is written to your buffer of `capacity` items, and `*count` is its whole length. If that is
 *   more, the first items are written and the status is RECTLIDE_STATUS_BUFFER_TOO_SMALL. The buffer may
 *   be null if `capacity` is 0.
 * - Angles are radians from +x towards +y. Normals point from A towards B.
 * - A callback must return: no exception or longjmp may leave it.
 */

#ifndef RECTLIDE_H
#define RECTLIDE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What became of a call.
typedef enum RectlideStatus {
  RECTLIDE_STATUS_OK = 0,
  // A pointer that is needed is null.
  RECTLIDE_STATUS_NULL_POINTER = 1,
  // A number, a choice, a shape or a `struct_size` is not allowed.
  RECTLIDE_STATUS_INVALID_ARGUMENT = 2,
  // The handle's body is not in the world.
  RECTLIDE_STATUS_STALE_HANDLE = 3,
  // The list is longer than `capacity`; `*count` says how long.
  RECTLIDE_STATUS_BUFFER_TOO_SMALL = 4,
  // There are more pairs than `max_pairs`, or more shapes than can be numbered.
  RECTLIDE_STATUS_TOO_MANY = 5,
  // The bytes are not a saved world or a scene that this version reads.
  RECTLIDE_STATUS_BAD_DATA = 6,
  // The world is in use, by another thread or by the call that runs this callback.
  RECTLIDE_STATUS_BUSY = 7,
  // A fault in rectlide. A world that the call was changing can then only be freed.
  RECTLIDE_STATUS_INTERNAL = 8,
} RectlideStatus;

// How a body moves in a step.
typedef enum RectlideBodyKind {
  // It does not.
  RECTLIDE_BODY_KIND_STATIC = 0,
  // At its own velocity, whatever is in the way. It pushes and never yields.
  RECTLIDE_BODY_KIND_KINEMATIC = 1,
  // Under gravity, pushing and being pushed by mass.
  RECTLIDE_BODY_KIND_DYNAMIC = 2,
  // Under gravity, by move and slide.
  RECTLIDE_BODY_KIND_CHARACTER = 3,
} RectlideBodyKind;

// How a step finds the collisions of dynamic bodies.
typedef enum RectlideDetection {
  // Only at the end of the step. A fast body can tunnel.
  RECTLIDE_DETECTION_DISCRETE = 0,
  // The same in parts.
  RECTLIDE_DETECTION_SUBSTEPS = 1,
  // Stops a body when its swept bounds meet another's.
  RECTLIDE_DETECTION_SWEPT = 2,
  // Resolves every impact at its own time.
  RECTLIDE_DETECTION_CONTINUOUS = 3,
} RectlideDetection;

typedef enum RectlideEventKind {
  RECTLIDE_EVENT_KIND_BEGIN = 0,
  // `b` moved into `a`, which had no room to give way.
  RECTLIDE_EVENT_KIND_CRUSHED = 1,
  // The bodies parted, or one was removed.
  RECTLIDE_EVENT_KIND_END = 2,
} RectlideEventKind;

// A face of a box, in the box's own frame. On a y-down screen the top is MIN_Y.
typedef enum RectlideFace {
  RECTLIDE_FACE_NONE = 0,
  RECTLIDE_FACE_MIN_X = 1,
  RECTLIDE_FACE_MAX_X = 2,
  RECTLIDE_FACE_MIN_Y = 3,
  RECTLIDE_FACE_MAX_Y = 4,
} RectlideFace;

// What part of its box a shape fills.
typedef enum RectlideOutline {
  RECTLIDE_OUTLINE_FULL = 0,
  // The capsule that fits the box, which is a circle if that is square.
  RECTLIDE_OUTLINE_ROUND = 1,
  // A convex polygon or a segment.
  RECTLIDE_OUTLINE_HULL = 2,
} RectlideOutline;

typedef enum RectlideRelation {
  RECTLIDE_RELATION_SEPARATED = 0,
  // They meet, and the least penetration is zero.
  RECTLIDE_RELATION_TOUCHING = 1,
  RECTLIDE_RELATION_OVERLAPPING = 2,
} RectlideRelation;

// What a moving body does about one obstacle.
typedef enum RectlideResponse {
  RECTLIDE_RESPONSE_SLIDE = 0,
  RECTLIDE_RESPONSE_STOP = 1,
  RECTLIDE_RESPONSE_BOUNCE = 2,
  // Passes through, and reports it. Sensors always get this.
  RECTLIDE_RESPONSE_CROSS = 3,
  // Passes through, and does not report it.
  RECTLIDE_RESPONSE_IGNORE = 4,
} RectlideResponse;

// Whether shapes that only touch collide.
typedef enum RectlideTouch {
  // They do for points and rays, and not otherwise.
  RECTLIDE_TOUCH_DEFAULT = 0,
  RECTLIDE_TOUCH_EXCLUDE = 1,
  RECTLIDE_TOUCH_INCLUDE = 2,
} RectlideTouch;

// Bodies with ids, as a scene file lists them. A text that it gives ends in a zero, which `*count`
// includes.
typedef struct RectlideScene RectlideScene;

// Bodies with 64 bits of your data each. Threads may ask one world at once, while none changes it.
typedef struct RectlideWorld RectlideWorld;

typedef struct RectlideVec2 {
  double x;
  double y;
} RectlideVec2;

// A box, circle, capsule, segment or convex polygon. For a box, set the first five fields and leave
// the rest zero; the rectlide_shape_ functions make any.
typedef struct RectlideShape {
  double cx;
  double cy;
  double width;
  double height;
  double angle;
  // A RectlideOutline.
  uint32_t outline;
  // Of a hull: from 2 to 8.
  uint32_t point_count;
  // A hull's corners, along the box's axes.
  struct RectlideVec2 points[8];
  // The place among the points that lies on the box's centre.
  struct RectlideVec2 origin;
  // What the five numbers would round. It is ignored once you change them.
  double exact[4];
  uint32_t exact_count;
} RectlideShape;

// Two meet when each one's layer shares a bit with the other's mask.
typedef struct RectlideLayers {
  uint32_t layer;
  uint32_t mask;
} RectlideLayers;

// A shape in a world.
typedef struct RectlideBody {
  size_t struct_size;
  struct RectlideShape shape;
  // A RectlideBodyKind; dynamic by default.
  uint32_t kind;
  // A RectlideFace: the only solid one, which blocks what reaches it from outside.
  uint32_t one_way;
  // Length per second.
  struct RectlideVec2 velocity;
  // Radians per second about its centre.
  double omega;
  // Positive; 1 by default.
  double mass;
  // From 0 (the default) to 1. A pair uses the larger.
  double restitution;
  // The Coulomb coefficient; 0 by default. A pair uses the larger.
  double friction;
  // What the step's gravity is multiplied by; 1 by default.
  double gravity_scale;
  // Every bit is set by default.
  struct RectlideLayers layers;
  // A sensor has contact events, but neither blocks nor is blocked.
  bool sensor;
} RectlideBody;

// What counts as a collision. All zero, or a null pointer to one, is the default: exact.
typedef struct RectlidePolicy {
  // A RectlideTouch.
  uint32_t touch;
  // Whether gaps and depths of a few roundings count as touching. It overrules `tolerance`.
  bool rounding;
  // Gaps and depths up to this length count as touching.
  double tolerance;
} RectlidePolicy;

typedef struct RectlideSweepOptions {
  size_t struct_size;
  struct RectlidePolicy policy;
  // The length to which the impact is found. The default, 0, stands for 1e-9 of the smaller shape.
  double accuracy;
  // The advances after which the answer is unresolved. The default, 0, stands for 10,000.
  uint32_t max_iterations;
} RectlideSweepOptions;

// How deep two shapes are in each other. It is all zero unless they collide.
typedef struct RectlideContact {
  bool hit;
  // A RectlideRelation.
  uint32_t relation;
  // The length of the shortest move that separates them: add `normal` times this to B.
  double depth;
  struct RectlideVec2 normal;
} RectlideContact;

// When and where two moving shapes meet. It is all zero if they do not.
typedef struct RectlideImpact {
  bool hit;
  // A sweep ran out of iterations. It counts as a hit, of which only `time` is known: the part
  // that is free.
  bool unresolved;
  // Whether a straight move comes out again by its end, at the fraction `exit`.
  bool has_exit;
  // The fraction of the move, from 0 to 1.
  double time;
  double exit;
  struct RectlideVec2 normal;
  struct RectlideVec2 point;
  // The contact, if they already overlap at the start.
  struct RectlideContact start;
} RectlideImpact;

// A move from time 0 to time 1. All zero is none.
typedef struct RectlideMotion {
  struct RectlideVec2 translation;
  // Radians, about the shape's centre.
  double turn;
  // Whether it turns about `pivot` instead: a world position at time 0.
  bool has_pivot;
  struct RectlideVec2 pivot;
} RectlideMotion;

// Where a ray meets a shape. It is all zero if it does not.
typedef struct RectlideRayHit {
  bool hit;
  bool started_inside;
  // Whether it comes out again by its end, at the fraction `exit`.
  bool has_exit;
  // How far along the ray, from 0 to 1.
  double fraction;
  double exit;
  struct RectlideVec2 point;
  // It points out of the shape.
  struct RectlideVec2 surface_normal;
} RectlideRayHit;

// The settings of a move. All but the first two are 0 or off by default.
typedef struct RectlideMoveOptions {
  size_t struct_size;
  // Tells ground from wall and ceiling; +y by default. Zero makes every face a wall.
  struct RectlideVec2 up;
  // The steepest ground, in radians; 45 degrees by default.
  double max_slope;
  // The highest riser that it climbs.
  double step_height;
  // How far it is pulled down onto more ground when it walks off some.
  double snap_distance;
  // The heaviest row of dynamic bodies that it shoves aside.
  double push_mass;
  // How far it is nudged round a corner that it would just clip.
  double corner_correction;
  // The seconds for which kinematic bodies travel, carrying and pushing. Move them afterwards.
  double dt;
  // Unevenness to overlook.
  double skin;
  // Whether it stays put on a slope.
  bool grip;
  // Whether one-way platforms let it through.
  bool drop_through;
} RectlideMoveOptions;

// Names a body in one world, its clones and its saved bytes. It is never 0, which stands for none.
// Once the body is removed, the handle is an error.
typedef uint64_t RectlideHandle;

// One thing that a move met.
typedef struct RectlideMoveContact {
  RectlideHandle body;
  // A RectlideResponse.
  uint32_t response;
  // The fraction of the move.
  double time;
  // From the moving body towards the obstacle.
  struct RectlideVec2 normal;
  // The moving body's centre at that time.
  struct RectlideVec2 position;
} RectlideMoveContact;

// A solid that the moving body touches at the end.
typedef struct RectlideTouching {
  RectlideHandle body;
  struct RectlideVec2 normal;
  // How far their faces lie against each other: zero at a corner or a curve.
  double length;
} RectlideTouching;

// A face that the moving body touches. `body` is 0 if there is none.
typedef struct RectlideSurface {
  RectlideHandle body;
  // From the moving body towards the face: downward, for ground.
  struct RectlideVec2 normal;
  // How fast the face moves there, turning included.
  struct RectlideVec2 velocity;
} RectlideSurface;

// What became of a move. You may set the fields down to `velocity`; a call fills the rest.
typedef struct RectlideMove {
  size_t struct_size;
  // Your buffer for what it met, in order. A longer list is cut, and that is no error.
  struct RectlideMoveContact *contacts;
  size_t contact_capacity;
  // Likewise, for the solids that it touches at the end.
  struct RectlideTouching *touching;
  size_t touching_capacity;
  // Your velocity, if you keep it yourself. The call leaves what the contacts leave of it.
  struct RectlideVec2 velocity;
  // The whole lengths of the two lists.
  size_t contact_count;
  size_t touching_count;
  // The centre at the end.
  struct RectlideVec2 position;
  // How far it went in all.
  struct RectlideVec2 offset;
  // The part of `offset` that first took it out of solids.
  struct RectlideVec2 escape;
  struct RectlideSurface ground;
  struct RectlideSurface wall;
  struct RectlideSurface ceiling;
  // The platform that left it no room, or 0; the body on the far side; and the fraction of the move.
  RectlideHandle crushed_by;
  RectlideHandle crushed_against;
  double crush_time;
  // Whether it ends inside a solid, because it can reach no free place.
  bool stuck;
  // Whether the move was cut short after 64 changes of direction.
  bool unfinished;
  // False only from rectlide_world_last_move, for a body that has made none.
  bool happened;
} RectlideMove;

// Gives the RectlideResponse to an obstacle. It may read the world, and not change it. Null slides.
typedef uint32_t (*RectlideRespond)(void *context, RectlideHandle obstacle, uint64_t data);

typedef struct RectlideContactPoints {
  struct RectlideContact contact;
  // One where a corner presses into a face, two where faces lie against each other.
  uint32_t point_count;
  struct RectlideVec2 points[2];
} RectlideContactPoints;

// Where two shapes are nearest. Shapes that meet give a point of both.
typedef struct RectlideClosestPoints {
  double distance;
  struct RectlideVec2 on_a;
  struct RectlideVec2 on_b;
} RectlideClosestPoints;

typedef struct RectlidePairsOptions {
  size_t struct_size;
  struct RectlidePolicy policy;
  // Whether the pairs are those within the distance `within`, and not those that collide.
  bool has_within;
  double within;
  // With more pairs, the search fails. No limit by default.
  size_t max_pairs;
} RectlidePairsOptions;

// The places of two shapes in their lists.
typedef struct RectlidePair {
  uint32_t a;
  uint32_t b;
} RectlidePair;

// Which bodies a query sees; all by default.
typedef struct RectlideQuery {
  size_t struct_size;
  struct RectlidePolicy policy;
  // Only those whose layer shares a bit with this. With every bit set, the default, it sees all.
  uint32_t mask;
  bool without_sensors;
  // A ray or a cast hits a one-way body only on its solid face, and no other query sees it.
  bool with_one_way;
  // Not this one: the body that asks, usually.
  RectlideHandle ignoring;
  // Null, or whether to see a body. It may read the world, and not change it.
  bool (*matching)(void *context, RectlideHandle body, uint64_t data);
  void *context;
} RectlideQuery;

// A ray's hit on a body, which is 0 if there is none.
typedef struct RectlideBodyRayHit {
  RectlideHandle body;
  struct RectlideRayHit ray;
} RectlideBodyRayHit;

// Where a shape is, for drawing. It is all that lies within `radius` of its vertices and of what is
// between them.
typedef struct RectlideGeometry {
  // The corners, a capsule's two ends, or a circle's centre.
  struct RectlideVec2 vertices[8];
  uint32_t vertex_count;
  double radius;
  double area;
  // The bounds, rounded outward.
  struct RectlideVec2 min;
  struct RectlideVec2 max;
} RectlideGeometry;

// The corners of a hole.
typedef struct RectlideRing {
  const struct RectlideVec2 *points;
  size_t point_count;
} RectlideRing;

typedef struct RectlideStepOptions {
  size_t struct_size;
  // Length per second squared; none by default.
  struct RectlideVec2 gravity;
  // A RectlideDetection; continuous by default.
  uint32_t detection;
  uint32_t max_substeps;
  // The impacts of one body in one step after which it is held back.
  uint32_t max_impacts;
  // With more contacts than this, the step fails. No limit by default.
  size_t max_pairs;
  // How characters move, or null. The step sets `dt`, and sets `up` against gravity.
  const struct RectlideMoveOptions *character;
} RectlideStepOptions;

// Which limits a step reached.
typedef struct RectlideStepReport {
  // The most parts that any body needed.
  uint32_t substeps;
  // Whether more were needed than `max_substeps`. A body may then have tunnelled.
  bool substeps_capped;
  // How many bodies went less far than they should. None went through anything for it.
  size_t held_back;
  // How many dynamic bodies are not asleep at the end.
  size_t awake;
} RectlideStepReport;

// A change in a world's contacts. It may name a body that has been removed.
typedef struct RectlideEvent {
  // A RectlideEventKind.
  uint32_t kind;
  // The body that was inserted first; in a crush, the one that is crushed.
  RectlideHandle a;
  RectlideHandle b;
  // In a crush, the body on the far side, and otherwise 0.
  RectlideHandle against;
  // Seconds from the start of the step.
  double time;
  // Of a beginning. Otherwise zero, as are the next two.
  struct RectlideVec2 normal;
  struct RectlideVec2 point;
  // How fast they were closing along the normal.
  double speed;
} RectlideEvent;

typedef struct RectlideBodyPair {
  RectlideHandle a;
  RectlideHandle b;
} RectlideBodyPair;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0".
const char *rectlide_version(void);

// A hash of a fixed workload's answers: within one version, the same in every language and on any
// machine.
enum RectlideStatus rectlide_determinism_hash(uint64_t *hash);

// Sets the defaults: a dynamic point at rest. `size` is `sizeof *body`.
enum RectlideStatus rectlide_body_init(struct RectlideBody *body, size_t size);

// Sets the defaults. `size` is `sizeof *options`.
enum RectlideStatus rectlide_sweep_options_init(struct RectlideSweepOptions *options, size_t size);

// The first impact of two shapes that move in straight lines. Sliding along a face is none.
enum RectlideStatus rectlide_cast(const struct RectlideShape *a,
                                  struct RectlideVec2 move_a,
                                  const struct RectlideShape *b,
                                  struct RectlideVec2 move_b,
                                  const struct RectlidePolicy *policy,
                                  struct RectlideImpact *impact);

// The first impact of two shapes that move and turn.
enum RectlideStatus rectlide_sweep(const struct RectlideShape *a,
                                   const struct RectlideMotion *motion_a,
                                   const struct RectlideShape *b,
                                   const struct RectlideMotion *motion_b,
                                   const struct RectlideSweepOptions *options,
                                   struct RectlideImpact *impact);

// Where a shape is at `time` of a motion.
enum RectlideStatus rectlide_pose(const struct RectlideShape *shape,
                                  const struct RectlideMotion *motion,
                                  double time,
                                  struct RectlideShape *posed);

// Where the segment from `origin` to `origin + delta` first meets a shape.
enum RectlideStatus rectlide_raycast(struct RectlideVec2 origin,
                                     struct RectlideVec2 delta,
                                     const struct RectlideShape *shape,
                                     const struct RectlidePolicy *policy,
                                     struct RectlideRayHit *hit);

// Sets the defaults. `size` is `sizeof *options`.
enum RectlideStatus rectlide_move_options_init(struct RectlideMoveOptions *options, size_t size);

// Readies a move's answer, with no buffers. `size` is `sizeof *moved`.
enum RectlideStatus rectlide_move_init(struct RectlideMove *moved, size_t size);

// Moves a body by `way` as far as it can go, sliding along what it meets. Seams do not catch it.
enum RectlideStatus rectlide_world_move_and_slide(struct RectlideWorld *world,
                                                  RectlideHandle handle,
                                                  struct RectlideVec2 way,
                                                  const struct RectlideMoveOptions *options,
                                                  struct RectlideMove *moved);

// As rectlide_world_move_and_slide, with a response chosen for each obstacle.
enum RectlideStatus rectlide_world_move_with(struct RectlideWorld *world,
                                             RectlideHandle handle,
                                             struct RectlideVec2 way,
                                             const struct RectlideMoveOptions *options,
                                             RectlideRespond respond,
                                             void *context,
                                             struct RectlideMove *moved);

// What rectlide_world_move_with would do. The world does not change.
enum RectlideStatus rectlide_world_preview_move(const struct RectlideWorld *world,
                                                RectlideHandle handle,
                                                struct RectlideVec2 way,
                                                const struct RectlideMoveOptions *options,
                                                RectlideRespond respond,
                                                void *context,
                                                struct RectlideMove *moved);

// A character's move in the latest step, or the move by hand that took its place.
enum RectlideStatus rectlide_world_last_move(const struct RectlideWorld *world,
                                             RectlideHandle handle,
                                             struct RectlideMove *moved);

// Gives a character options of its own for a step. Null takes them away.
enum RectlideStatus rectlide_world_set_move_options(struct RectlideWorld *world,
                                                    RectlideHandle handle,
                                                    const struct RectlideMoveOptions *options);

// The options that a body has of its own, or else the defaults. `options` has been through its init.
enum RectlideStatus rectlide_world_move_options(const struct RectlideWorld *world,
                                                RectlideHandle handle,
                                                struct RectlideMoveOptions *options,
                                                bool *has_own);

// Whether two shapes overlap, or touch if the policy includes that.
enum RectlideStatus rectlide_collides(const struct RectlideShape *a,
                                      const struct RectlideShape *b,
                                      const struct RectlidePolicy *policy,
                                      bool *collides);

// How two shapes lie, as a RectlideRelation.
enum RectlideStatus rectlide_relation(const struct RectlideShape *a,
                                      const struct RectlideShape *b,
                                      const struct RectlidePolicy *policy,
                                      uint32_t *relation);

enum RectlideStatus rectlide_contact(const struct RectlideShape *a,
                                     const struct RectlideShape *b,
                                     const struct RectlidePolicy *policy,
                                     struct RectlideContact *contact);

// The contact and where it is, at several times its cost.
enum RectlideStatus rectlide_contact_points(const struct RectlideShape *a,
                                            const struct RectlideShape *b,
                                            const struct RectlidePolicy *policy,
                                            struct RectlideContactPoints *points);

// The shortest distance: positive exactly when they are separated.
enum RectlideStatus rectlide_distance(const struct RectlideShape *a,
                                      const struct RectlideShape *b,
                                      double *distance);

enum RectlideStatus rectlide_closest_points(const struct RectlideShape *a,
                                            const struct RectlideShape *b,
                                            struct RectlideClosestPoints *points);

enum RectlideStatus rectlide_intersection_area(const struct RectlideShape *a,
                                               const struct RectlideShape *b,
                                               double *area);

// Intersection over union, from 0 to 1.
enum RectlideStatus rectlide_iou(const struct RectlideShape *a,
                                 const struct RectlideShape *b,
                                 double *iou);

// Whether all of `inner` belongs to `outer`. A flush edge is inside.
enum RectlideStatus rectlide_contains(const struct RectlideShape *outer,
                                      const struct RectlideShape *inner,
                                      const struct RectlidePolicy *policy,
                                      bool *contains);

enum RectlideStatus rectlide_contains_point(const struct RectlideShape *shape,
                                            struct RectlideVec2 point,
                                            const struct RectlidePolicy *policy,
                                            bool *contains);

// Sets the defaults. `size` is `sizeof *options`.
enum RectlideStatus rectlide_pairs_options_init(struct RectlidePairsOptions *options, size_t size);

// Every pair that collides, sorted, with `a < b`. `layers` has one item for each shape, or is null.
enum RectlideStatus rectlide_pairs(const struct RectlideShape *shapes,
                                   const struct RectlideLayers *layers,
                                   size_t shape_count,
                                   const struct RectlidePairsOptions *options,
                                   struct RectlidePair *pairs,
                                   size_t capacity,
                                   size_t *count);

// Every pair of a shape of `a` and a shape of `b` that collides, sorted.
enum RectlideStatus rectlide_pairs_between(const struct RectlideShape *a,
                                           size_t a_count,
                                           const struct RectlideShape *b,
                                           size_t b_count,
                                           const struct RectlidePairsOptions *options,
                                           struct RectlidePair *pairs,
                                           size_t capacity,
                                           size_t *count);

// Sets the defaults. `size` is `sizeof *query`.
enum RectlideStatus rectlide_query_init(struct RectlideQuery *query, size_t size);

// The bodies under a point, the topmost first.
enum RectlideStatus rectlide_world_at_point(const struct RectlideWorld *world,
                                            struct RectlideVec2 point,
                                            const struct RectlideQuery *query,
                                            RectlideHandle *bodies,
                                            size_t capacity,
                                            size_t *count);

// The bodies that collide with `region`, from the bottom up.
enum RectlideStatus rectlide_world_in_region(const struct RectlideWorld *world,
                                             const struct RectlideShape *region,
                                             const struct RectlideQuery *query,
                                             RectlideHandle *bodies,
                                             size_t capacity,
                                             size_t *count);

// The bodies wholly inside `region`, from the bottom up.
enum RectlideStatus rectlide_world_contained_in(const struct RectlideWorld *world,
                                                const struct RectlideShape *region,
                                                const struct RectlideQuery *query,
                                                RectlideHandle *bodies,
                                                size_t capacity,
                                                size_t *count);

// Whether `shape` would collide with nothing.
enum RectlideStatus rectlide_world_fits(const struct RectlideWorld *world,
                                        const struct RectlideShape *shape,
                                        const struct RectlideQuery *query,
                                        bool *fits);

// The first body on the segment from `origin` to `origin + delta`.
enum RectlideStatus rectlide_world_raycast(const struct RectlideWorld *world,
                                           struct RectlideVec2 origin,
                                           struct RectlideVec2 delta,
                                           const struct RectlideQuery *query,
                                           struct RectlideBodyRayHit *hit);

// Every body on the segment, nearest first.
enum RectlideStatus rectlide_world_raycast_all(const struct RectlideWorld *world,
                                               struct RectlideVec2 origin,
                                               struct RectlideVec2 delta,
                                               const struct RectlideQuery *query,
                                               struct RectlideBodyRayHit *hits,
                                               size_t capacity,
                                               size_t *count);

// The first body that `shape` hits when it moves by `way`, or 0. In the impact, `shape` is A.
enum RectlideStatus rectlide_world_cast(const struct RectlideWorld *world,
                                        const struct RectlideShape *shape,
                                        struct RectlideVec2 way,
                                        const struct RectlideQuery *query,
                                        RectlideHandle *body,
                                        struct RectlideImpact *impact);

// The body nearest to a point, or 0. In the closest points, the point is A.
enum RectlideStatus rectlide_world_nearest(const struct RectlideWorld *world,
                                           struct RectlideVec2 point,
                                           const struct RectlideQuery *query,
                                           RectlideHandle *body,
                                           struct RectlideClosestPoints *points);

// The whole world but for its data, which you keep by handle. Every later release reads it, and in
// this one it continues bit for bit, in any language, with the same handles, contacts and sleep.
enum RectlideStatus rectlide_world_to_bytes(const struct RectlideWorld *world,
                                            uint8_t *bytes,
                                            size_t capacity,
                                            size_t *count);

// The world that gave these bytes, to be freed with rectlide_world_free. Every body's data is 0.
enum RectlideStatus rectlide_world_from_bytes(const uint8_t *bytes,
                                              size_t byte_count,
                                              struct RectlideWorld **world);

// Becomes the world that gave these bytes, in the memory that it has: the way to roll back. A body
// that is in both keeps its data, and that of the others is 0.
enum RectlideStatus rectlide_world_restore(struct RectlideWorld *world,
                                           const uint8_t *bytes,
                                           size_t byte_count);

// A hash of the world's bytes, for peers to see whether they still agree.
enum RectlideStatus rectlide_world_checksum(const struct RectlideWorld *world, uint64_t *checksum);

// An empty scene, to be freed with rectlide_scene_free.
enum RectlideStatus rectlide_scene_new(struct RectlideScene **scene);

// Reads the contents of a scene file, CSV or JSON; `rectlide convert` makes one of a level. `name`
// stands in messages. Free the scene with rectlide_scene_free.
enum RectlideStatus rectlide_read_scene(const char *name,
                                        const char *contents,
                                        size_t byte_count,
                                        struct RectlideScene **scene);

// The text of a scene file called `name`: CSV or JSON, as that ends.
enum RectlideStatus rectlide_write_scene(const char *name,
                                         const struct RectlideScene *scene,
                                         char *contents,
                                         size_t capacity,
                                         size_t *count);

// Frees a scene. Null is allowed.
enum RectlideStatus rectlide_scene_free(struct RectlideScene *scene);

// Adds a body. With the id of the one before it, it is a further piece of that shape.
enum RectlideStatus rectlide_scene_add(struct RectlideScene *scene,
                                       const char *id,
                                       const struct RectlideBody *body);

// The number of bodies.
enum RectlideStatus rectlide_scene_len(const struct RectlideScene *scene, size_t *len);

// A body, ready for a world. `body` has been through rectlide_body_init.
enum RectlideStatus rectlide_scene_body(const struct RectlideScene *scene,
                                        size_t index,
                                        struct RectlideBody *body);

// A body's id.
enum RectlideStatus rectlide_scene_id(const struct RectlideScene *scene,
                                      size_t index,
                                      char *id,
                                      size_t capacity,
                                      size_t *count);

// What to tell whoever made the file, a line each.
enum RectlideStatus rectlide_scene_warnings(const struct RectlideScene *scene,
                                            char *warnings,
                                            size_t capacity,
                                            size_t *count);

// A box from its centre, its full size and its angle.
enum RectlideStatus rectlide_shape_box(struct RectlideVec2 center,
                                       struct RectlideVec2 size,
                                       double angle,
                                       struct RectlideShape *shape);

// A box turned by degrees. Multiples of 90 are exact.
enum RectlideStatus rectlide_shape_from_degrees(struct RectlideVec2 center,
                                                struct RectlideVec2 size,
                                                double degrees,
                                                struct RectlideShape *shape);

// The aligned box with exactly these bounds.
enum RectlideStatus rectlide_shape_from_bounds(struct RectlideVec2 min,
                                               struct RectlideVec2 max,
                                               struct RectlideShape *shape);

enum RectlideStatus rectlide_shape_circle(struct RectlideVec2 center,
                                          double radius,
                                          struct RectlideShape *shape);

// All points within `radius` of the segment from `a` to `b`.
enum RectlideStatus rectlide_shape_capsule(struct RectlideVec2 a,
                                           struct RectlideVec2 b,
                                           double radius,
                                           struct RectlideShape *shape);

enum RectlideStatus rectlide_shape_segment(struct RectlideVec2 a,
                                           struct RectlideVec2 b,
                                           struct RectlideShape *shape);

// A convex polygon of up to eight corners, in either winding.
enum RectlideStatus rectlide_shape_polygon(const struct RectlideVec2 *points,
                                           size_t point_count,
                                           struct RectlideShape *shape);

enum RectlideStatus rectlide_shape_translated(const struct RectlideShape *shape,
                                              struct RectlideVec2 offset,
                                              struct RectlideShape *moved);

// The shape turned about the centre of its box.
enum RectlideStatus rectlide_shape_rotated(const struct RectlideShape *shape,
                                           double angle,
                                           struct RectlideShape *turned);

enum RectlideStatus rectlide_shape_geometry(const struct RectlideShape *shape,
                                            struct RectlideGeometry *geometry);

// Cuts a simple polygon into few convex pieces that fill it exactly.
enum RectlideStatus rectlide_split_polygon(const struct RectlideVec2 *points,
                                           size_t point_count,
                                           struct RectlideShape *pieces,
                                           size_t capacity,
                                           size_t *count);

// As rectlide_split_polygon, less the holes.
enum RectlideStatus rectlide_split_polygon_with_holes(const struct RectlideVec2 *points,
                                                      size_t point_count,
                                                      const struct RectlideRing *holes,
                                                      size_t hole_count,
                                                      struct RectlideShape *pieces,
                                                      size_t capacity,
                                                      size_t *count);

// The segments of an open path.
enum RectlideStatus rectlide_split_polyline(const struct RectlideVec2 *points,
                                            size_t point_count,
                                            struct RectlideShape *pieces,
                                            size_t capacity,
                                            size_t *count);

// Why this thread's latest failed call failed, in UTF-8. It is never null, and the next failure
// overwrites it.
const char *rectlide_last_error(void);

// Sets the defaults. `size` is `sizeof *options`.
enum RectlideStatus rectlide_step_options_init(struct RectlideStepOptions *options, size_t size);

// Advances by `dt` seconds, resolves the contacts, and finds the events. `report` may be null.
// A step that gathers too many pairs on its way fails after the characters have moved.
enum RectlideStatus rectlide_world_step(struct RectlideWorld *world,
                                        double dt,
                                        const struct RectlideStepOptions *options,
                                        struct RectlideStepReport *report);

// Finds the events of a world that is moved by hand: the contacts that began or ended since the last
// update.
enum RectlideStatus rectlide_world_update_contacts(struct RectlideWorld *world,
                                                   const struct RectlidePolicy *policy);

// The events of the last update or step, in order of time.
enum RectlideStatus rectlide_world_events(const struct RectlideWorld *world,
                                          struct RectlideEvent *events,
                                          size_t capacity,
                                          size_t *count);

// The bodies that were in contact with this one at the last update or step.
enum RectlideStatus rectlide_world_contacts_of(const struct RectlideWorld *world,
                                               RectlideHandle handle,
                                               RectlideHandle *bodies,
                                               size_t capacity,
                                               size_t *count);

// Every pair that collides now, but for pairs of static bodies and layers that do not meet.
enum RectlideStatus rectlide_world_pairs(struct RectlideWorld *world,
                                         const struct RectlidePolicy *policy,
                                         struct RectlideBodyPair *pairs,
                                         size_t capacity,
                                         size_t *count);

// Whether a dynamic body has come to rest, so that steps cost nothing for it.
enum RectlideStatus rectlide_world_is_asleep(const struct RectlideWorld *world,
                                             RectlideHandle handle,
                                             bool *is_asleep);

// An empty world, to be freed with rectlide_world_free.
enum RectlideStatus rectlide_world_new(struct RectlideWorld **world);

// A copy with the same handles and data, which continues bit for bit.
enum RectlideStatus rectlide_world_clone(const struct RectlideWorld *world,
                                         struct RectlideWorld **copy);

// Frees a world. Null is allowed.
enum RectlideStatus rectlide_world_free(struct RectlideWorld *world);

// The number of bodies.
enum RectlideStatus rectlide_world_len(const struct RectlideWorld *world, size_t *len);

// Every body's handle, in the order of insertion.
enum RectlideStatus rectlide_world_handles(const struct RectlideWorld *world,
                                           RectlideHandle *handles,
                                           size_t capacity,
                                           size_t *count);

// Adds a body, on top of the others.
enum RectlideStatus rectlide_world_insert(struct RectlideWorld *world,
                                          const struct RectlideBody *body,
                                          uint64_t data,
                                          RectlideHandle *handle);

// Removes a body. Its contacts end in the next update or step.
enum RectlideStatus rectlide_world_remove(struct RectlideWorld *world, RectlideHandle handle);

// A body as it is now. `body` has been through rectlide_body_init.
enum RectlideStatus rectlide_world_body(const struct RectlideWorld *world,
                                        RectlideHandle handle,
                                        struct RectlideBody *body);

// Replaces all of a body's fields: read it, change some, and give it back.
enum RectlideStatus rectlide_world_edit(struct RectlideWorld *world,
                                        RectlideHandle handle,
                                        const struct RectlideBody *body);

enum RectlideStatus rectlide_world_data(const struct RectlideWorld *world,
                                        RectlideHandle handle,
                                        uint64_t *data);

enum RectlideStatus rectlide_world_set_data(struct RectlideWorld *world,
                                            RectlideHandle handle,
                                            uint64_t data);

// Gives a body another shape, outline and all, whatever is in the way.
enum RectlideStatus rectlide_world_set_shape(struct RectlideWorld *world,
                                             RectlideHandle handle,
                                             const struct RectlideShape *shape);

// Moves a body by `offset`, whatever is in the way.
enum RectlideStatus rectlide_world_translate(struct RectlideWorld *world,
                                             RectlideHandle handle,
                                             struct RectlideVec2 offset);

// Gives a body a new size if there is room, and says whether there was. `anchor` is the RectlideFace
// that stays in place: the feet, to crouch and to stand up.
enum RectlideStatus rectlide_world_resize(struct RectlideWorld *world,
                                          RectlideHandle handle,
                                          struct RectlideVec2 size,
                                          uint32_t anchor,
                                          bool *resized);

// Puts a body on top of the others, for rectlide_world_at_point and rectlide_world_in_region.
enum RectlideStatus rectlide_world_bring_to_front(struct RectlideWorld *world,
                                                  RectlideHandle handle);

// Rebuilds the index for the fastest queries: worth a call after loading a level.
enum RectlideStatus rectlide_world_optimize(struct RectlideWorld *world);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* RECTLIDE_H */
