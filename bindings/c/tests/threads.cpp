// From C++, with the static library: threads ask one world at once, and each has its own last error.
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "check.h"

using World = std::unique_ptr<RectlideWorld, decltype(&rectlide_world_free)>;

static void ask(const RectlideWorld *world, uint64_t wanted) {
  RectlideQuery query;
  OK(rectlide_query_init(&query, sizeof query));
  query.policy.touch = static_cast<uint32_t>(10 + wanted);
  RectlideBodyRayHit hit;
  FAILS(INVALID_ARGUMENT, "touch", rectlide_world_raycast(world, {-1, 0}, {16, 0}, &query, &hit));

  query.policy = {};
  query.context = &wanted;
  query.matching = [](void *context, RectlideHandle, uint64_t data) {
    std::this_thread::yield();
    return data == *static_cast<uint64_t *>(context);
  };
  for (int round = 0; round < 20; round++) {
    OK(rectlide_world_raycast(world, {-1, 0}, {16, 0}, &query, &hit));
    CHECK(hit.ray.point.x == 3.0 * wanted - 0.5);
  }
  CHECK(strstr(rectlide_last_error(), ("touch is " + std::to_string(10 + wanted)).c_str()));
}

int main() {
  RectlideWorld *made;
  OK(rectlide_world_new(&made));
  const World world(made, rectlide_world_free);
  for (uint64_t k = 0; k < 4; k++) add(made, box(3.0 * k, 0, 1, 1), RECTLIDE_BODY_KIND_STATIC, k);
  std::vector<std::thread> threads;
  for (uint64_t k = 0; k < 4; k++) threads.emplace_back(ask, world.get(), k);
  for (auto &thread : threads) thread.join();
  CHECK(std::string(rectlide_last_error()).empty());
}
