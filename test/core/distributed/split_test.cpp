// Several ranks, as threads of one process. test/tools/ranks_test.py runs the real ones.
#include <barrier>
#include <cstring>
#include <future>

#include "core/distributed/root_learner.h"
#include "core/distributed/spill.h"
#include "core/distributed/split_table.h"
#include "core/distributed/worker.h"
#include "core/train/initial_weights.h"
#include "test/support/catch.h"
#include "test/support/files.h"

using namespace carl;
using namespace carl::test;

namespace {

struct Meeting {
  explicit Meeting(int ranks) : all_there(ranks), sent(ranks) {}

  std::barrier<> all_there;
  std::vector<Collectives::Sent> sent;
  static inline Index exchanges = 0;  ///< in all meetings so far
};

class ThreadCollectives : public Collectives {
 public:
  ThreadCollectives(Meeting& meeting, int rank) : meeting_(&meeting), rank_(rank) {}

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return static_cast<int>(meeting_->sent.size()); }
  void exchange(Sent to, Received from) override {
    meeting_->sent[rank_] = to;
    meeting_->all_there.arrive_and_wait();
    if (rank_ == 0) ++Meeting::exchanges;
    for (int i = 0; i < std::ssize(from); ++i) {
      const int peer = i % size();
      const Span<const std::byte> piece = meeting_->sent[peer][i - peer + rank_];
      if (piece.size != from[i].size) std::abort();  // the others would wait for ever for one that threw
      std::copy_n(piece.data, piece.size, from[i].data);
    }
    meeting_->all_there.arrive_and_wait();
  }
  void leave() override {}

 private:
  Meeting* meeting_;
  int rank_;
};

void on_ranks(int count, const std::function<void(Ranks&)>& work) {
  Meeting meeting(count);
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int rank = 0; rank < count; ++rank) {
    threads.emplace_back([&, rank] {
      Ranks ranks(std::make_unique<ThreadCollectives>(meeting, rank));
      work(ranks);
    });
  }
}

/// A learner's state, by the names in a checkpoint.
struct Snapshot : Archive {
  explicit Snapshot(Learner& learner) { learner.archive(*this); }

  [[nodiscard]] bool restores() const override { return false; }
  void begin(const std::string& name, Index /*bytes*/) override { last = name; }
  void transfer(std::span<std::byte> bytes) override {
    std::vector<float>& values = entries[last];
    values.resize(values.size() + bytes.size() / sizeof(float));
    std::memcpy(&*(values.end() - std::ssize(bytes) / Index{sizeof(float)}), bytes.data(), bytes.size());
  }

  std::map<std::string, std::vector<float>> entries;
  std::string last;
};

}  // namespace

/// Falling, and with -1 for some.
std::vector<std::int32_t> some_rows(Index rows, Random& random) {
  std::vector<std::int32_t> chosen;
  for (auto row = static_cast<std::int32_t>(rows); row-- > 0;) {
    if (const auto lot = random.below(3); lot > 0) chosen.push_back(lot == 1 ? row : -1);
  }
  return chosen;
}

TEST_CASE(
    "a split table gives the rows that are asked for, and takes Adam's step on the sum of the gradients") {
  const int seed = GENERATE(range(0, 12));
  Random random(RandomKey{static_cast<std::uint64_t>(seed)});
  const int count = 2 + seed % 4;
  const Index rows = 1 + random.below(seed < 4 ? 3 : 40);  // some have fewer rows than ranks
  const Index cols = 1 + random.below(20);
  const auto draw = [&](Index height) {
    HostMatrix matrix = HostMatrix::zeros(height, cols);
    for (float& value : matrix.values) value = random.uniform() - 0.5F;
    return matrix;
  };
  const HostMatrix start = draw(rows);
  std::vector<std::vector<std::int32_t>> wanted(count), places(count);
  std::vector<HostMatrix> gradients, fetched(count);
  for (std::vector<std::int32_t>& own : wanted) {
    own = some_rows(rows, random);
    gradients.push_back(draw(std::ssize(own)));
  }
  const AdamSettings settings{.rate = 0.1F, .epsilon = 0.05F};

  HostMatrix after = HostMatrix::zeros(rows, cols);
  on_ranks(count, [&](Ranks& ranks) {
    const int rank = ranks.rank();
    const auto backend = cpu();
    ranks.connect(*backend);
    SplitTable table(ranks, *backend, rows, cols);
    table.scatter(SplitTable::Part::values, 0, rows,
                  ranks.is_root() ? start.values : std::span<const float>());
    RowRequest request;
    places[rank] = request.fill(wanted[rank], std::ssize(wanted[rank]), count);
    BatchUpload upload(*backend);
    request.add_to(upload);
    const Buffer<float> out(*backend, std::ssize(request.wanted), cols);
    const std::array loans{SplitTable::Loan{&table, &request, out.matrix()}};
    SplitTable::fetch(ranks, loans);
    fetched[rank] = to_host(*backend, out.matrix());
    const Buffer<float> gradient = to_device(*backend, gradients[rank]);
    std::array updates{AdamUpdate{.settings = settings, .gradient = gradient.matrix()}};
    SplitTable::sum_updates(ranks, loans, updates);
    backend->adam(updates);
    table.gather(SplitTable::Part::values, 0, rows, ranks.is_root() ? after.values : std::span<float>());
    if (!ranks.is_root()) ranks.await();
  });

  std::vector<double> sums(rows * cols);
  for (int rank = 0; rank < count; ++rank) {
    for (Index i = 0; i < std::ssize(wanted[rank]); ++i) {
      const Index row = wanted[rank][i];
      CHECK((places[rank][i] < 0) == (row < 0));
      if (row < 0) continue;
      CHECK(std::ranges::equal(fetched[rank].row(places[rank][i]), start.row(row)));
      for (Index j = 0; j < cols; ++j) sums[row * cols + j] += gradients[rank].row(i)[j];
    }
  }
  for (std::size_t i = 0; i < sums.size(); ++i)
    CHECK(after.values[i] ==
          Approx(start.values[i] - 0.1 * sums[i] / (std::abs(sums[i]) + 0.05)).margin(1e-5));
}

// After one step from rest, Adam's mean is a tenth of the gradient.
TEST_CASE("a step of several ranks has the summed gradients of their batches, for every parameter") {
  const auto [preset, setting, count] = GENERATE(table<std::string, std::string, int>({
      {"default", "train.seed=1", 3},
      {"fast", "train.seed=2", 2},
      {"default", "text.encoder=gru", 2},
      {"default", "model.objective=hsg", 4},
      {"paper", "negatives.pool=4", 2},
      {"paper", "model.objective=hsg-sr", 3},
  }));
  CAPTURE(preset, setting);
  Reporter quiet;
  TrainingData data = training_data_of(synthetic_papers({120, 90, 2}),
                                       small_config(preset, {setting, "train.cpu_precision=fp32"}), quiet);
  const auto backend = cpu();
  const RunContext alone{*backend, 1, quiet};
  if (data.model.config.encodes()) {
    Features features{HostMatrix::zeros(3, 5), std::vector<std::int32_t>(data.model.types.nodes())};
    std::iota(features.values.values.begin(), features.values.values.end(), -7.0F);
    for (int node = 0; std::int32_t& row : features.row_of_node) row = node++ % 4 - 1;
    data.content.features.emplace_back(std::move(features));
    data.model.features.push_back({0, std::vector<float>(5), std::vector<float>(5)});
  }
  data.model.encoder = initial_encoder(alone, data);
  const HostMatrix start = initial_table(alone, data, data.model.encoder);
  const WalkPlan plan(data.model);
  constexpr Index kFirstStep = 7;

  std::map<std::string, std::vector<double>> means;
  double loss = 0;
  for (Index step = kFirstStep; step < kFirstStep + count; ++step) {
    Learner learner(*backend, data.model.config, data.model.encoder, to_device(*backend, start));
    StepBatch batch(*backend);
    StepSampler(data, plan).fill(step, batch);
    learner.step(batch, step, 1);
    for (const auto& [name, values] : Snapshot(learner).entries) {
      if (!name.starts_with("mean.")) continue;
      means[name].resize(values.size());
      std::ranges::transform(means[name], values, means[name].begin(), std::plus{});
    }
    loss += learner.take_loss();
  }

  const Folder folder;
  std::map<std::string, std::vector<float>> together;
  double loss_together = 0;
  Index exchanges = 0;
  on_ranks(count, [&](Ranks& ranks) {
    Reporter silent;
    if (!ranks.is_root()) return serve_as_worker(ranks, Device::cpu, 1, silent);
    const Job job{ranks.size(), ranks.size(), folder / ""};
    const RunContext context{*backend, 1, quiet, no_checkpoints(), &job};
    const auto learner = start_split_training(ranks, context, data);
    learner->upload_table(start);
    const StepSampler sampler(data, plan, ranks.size());
    learner->prepare(sampler, kFirstStep, kFirstStep + 1);
    BatchFeed(context, sampler, kFirstStep, kFirstStep + 1, 0, ranks.size()).feed([&](StepBatch& batch) {
      const Index before = Meeting::exchanges;
      learner->step(batch, kFirstStep, 1);
      exchanges = Meeting::exchanges - before;
    });
    together = Snapshot(*learner).entries;
    loss_together = learner->take_loss();
  });

  CHECK(exchanges == 5);
  CHECK(loss_together == Approx(loss).epsilon(1e-5));
  CHECK(together.size() == 3 * means.size() + 1);
  for (const auto& [name, expected] : means) {
    CAPTURE(name);
    REQUIRE(together[name].size() == expected.size());
    double error = 0, size = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
      error += std::abs(together[name][i] - expected[i]);
      size += std::abs(expected[i]);
    }
    CHECK(error < 1e-4 * size);
  }
}

TEST_CASE("a shared file that is absent or cut short is named") {
  const Folder folder;
  CHECK_THROWS_WITH(ArrayReader(folder / "absent"), Contains("every rank must see"));
  ArrayWriter file(folder / "arrays");
  file.add(std::vector<int>(100));
  file.close();
  CHECK(ArrayReader(folder / "arrays").take<int>().size() == 100);
  std::filesystem::resize_file(folder / "arrays", 200);
  CHECK_THROWS_WITH(ArrayReader(folder / "arrays").take<int>(), Contains("cut short"));
}

TEST_CASE("only large arrays are spilled, into files with no name, and a full disk is an error") {
  constexpr std::size_t kLarge = std::size_t{8} << 20;
  const Folder folder;
  const auto is_spilled = [](std::size_t bytes) {
    std::vector<char> values = huge_vector<char>(bytes);
    std::ranges::fill(values, 1);
    CHECK(std::ranges::count(values, 1) == std::ssize(values));
    return read_file("/proc/self/maps").find("/array-") != std::string::npos;
  };
  CHECK_FALSE(is_spilled(4 * kLarge));
  const Spill spill(folder / "");
  CHECK_FALSE(is_spilled(kLarge - 1));
#if !defined(__SANITIZE_ADDRESS__) && !defined(__clang__)  // a sanitizer's allocator is left alone
  CHECK(is_spilled(4 * kLarge));
  CHECK(names_in(folder / "").empty());
  CHECK_THAT(read_file("/proc/self/maps"), !Contains("/array-"));
  const FullDisk full(1000);
  CHECK_THROWS_WITH(is_spilled(4 * kLarge), Contains("no room"));
#endif
}
