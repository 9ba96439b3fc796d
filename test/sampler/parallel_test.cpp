#include "sampler/parallel.h"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <latch>
#include <numeric>
#include <thread>

#include "kernels/random.h"
#include "sampler/lazy_vector.h"
#include "test/support/catch.h"

using namespace carl;

namespace {

bool does_each_piece_once(Index count, int threads) {
  std::vector<int> visits(count);
  parallel_for(count, 1, threads, [&](Index i, Index) { ++visits[i]; });
  return std::ranges::count(visits, 1) == count;
}

}  // namespace

TEST_CASE("each piece is done once, whatever the sizes of the loops that follow each other") {
  Random random(RandomKey{7});
  bool all_right = true;
  for (int loop = 0; loop < 5000; ++loop)
    all_right &= does_each_piece_once(random.below(12), 1 + static_cast<int>(random.below(5)));
  CHECK(all_right);
}

TEST_CASE("helpers do take pieces, also once they have gone to sleep") {
  for (int round = 0; round < 3; ++round) {
    std::latch all_started(3);
    std::vector<std::thread::id> doers(3);
    parallel_for(3, 1, 3, [&](Index i, Index) {
      doers[i] = std::this_thread::get_id();
      all_started.arrive_and_wait();
    });
    CHECK((doers[0] != doers[1] && doers[1] != doers[2] && doers[0] != doers[2]));
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

TEST_CASE("loops run within loops, and from several threads at once") {
  std::atomic<int> right = 0;
  const auto nest = [&] {
    parallel_for(50, 1, 3, [&](Index, Index) { right += does_each_piece_once(9, 2) ? 1 : 0; });
  };
  {
    const std::jthread other(nest);
    nest();
  }
  CHECK(right == 100);
}

TEST_CASE("the error of the earliest piece is the one that is thrown") {
  const auto fail_from_five = [](Index i, Index) {
    if (i >= 5) throw std::runtime_error(std::to_string(i));
  };
  for (int round = 0; round < 100; ++round) CHECK_THROWS_WITH(parallel_for(40, 1, 4, fail_from_five), "5");
}

TEST_CASE("a child of fork() runs loops of its own") {
  REQUIRE(does_each_piece_once(100, 3));
  const pid_t child = fork();
  if (child == 0) _exit(does_each_piece_once(100, 3) ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
}

TEST_CASE("a lazy vector reads only the pages that are used, until it is read whole or changed") {
  constexpr Index kSize = 5 * LazyVector<int>::kPageSize + 3;
  Index values_read = 0;
  auto lazy = LazyVector<int>::in_file(kSize, [&](Index begin, Index end) {
    values_read += end - begin;
    std::vector<int> values(end - begin);
    std::iota(values.begin(), values.end(), begin);
    return values;
  });
  const LazyVector<int> shared = lazy;
  CHECK(shared.size() == kSize);
  CHECK(values_read == 0);
  const int& last = shared.back();
  CHECK(shared[kSize - 2] == kSize - 2);
  CHECK(values_read == 3);

  CHECK(std::accumulate(shared.begin(), shared.end(), 0) == kSize * (kSize - 1) / 2);
  lazy[0] = -1;
  CHECK(values_read == 3 + kSize);
  CHECK(last == kSize - 1);
  CHECK(shared[0] == 0);
  CHECK(lazy.all().front() == -1);
}
