#include "core/distributed/split_learner.h"

#include <fmt/format.h>

#include <cmath>

#include "core/config/backend_options.h"
#include "core/distributed/split_table.h"
#include "core/text/strings.h"

namespace carl {
namespace {

/// The numbers of each command are in its comment.
enum CommandKind {
  kBegin = 1,  // none; the path of the shared file follows
  kPrepare,    // the first step and the end; a path follows
  kStep,       // the step, with the rate multiplier as its factor
  kSumLoss,    // whether to clear it
  kGather,     // the table, its part, the first row and the count
  kScatter,    // the same
  kEnd
};

/// Rank 0 holds no more of a table than this at once.
constexpr Index kFloatsPerPiece = Index{1} << 20;

/// With n ranks, the encoder has one update for every n batches. Its gradients are the surer for that, and
/// its rates rise to make up for the fewer updates. A node is seldom in two batches at once, so the table's
/// rate stays.
Config with_rates_for(int ranks, Config config) {
  config.train.word_rate *= std::sqrt(ranks);
  *config.train.encoder_rate *= std::sqrt(ranks);
  return config;
}

/// The collective work, which rank 0 and its workers do alike.
class SplitLearner : public Learner {
 public:
  SplitLearner(Ranks& ranks, Backend& device, const Config& config, const EncoderWeights& weights,
               Index nodes)
      : Learner(device, with_rates_for(ranks.size(), config), weights, Buffer<float>(device)),
        ranks_(ranks),
        dim_(config.model.dim),
        borrowed_(parameters()),
        splits_words_(config.words.train && !weights.words.empty()),
        upload_(device) {
    tables_.emplace_back(ranks, device, nodes, dim_);
    for (Index i = 1; i < std::ssize(borrowed_); ++i) {
      // A dense matrix is taken as rows of one vector's width, all of which every step fetches.
      const Input whole = borrowed_[i]->values();
      const Index rows = whole.size() / dim_;
      tables_.emplace_back(ranks, device, rows, dim_).take_own_rows({whole.data, rows, dim_});
      if (!is_dense(i)) continue;
      std::vector<std::int32_t> all(rows);
      std::iota(all.begin(), all.end(), 0);
      Dense& dense = dense_.emplace_back(Dense{.arrived = Buffer<float>(device, rows, dim_)});
      dense.places.host = dense.request.fill(all, rows, ranks.size());
      dense.request.add_to(upload_);
      upload_.add(dense.places);
    }
    upload_.deliver();
  }

  [[nodiscard]] int ranks() const override { return ranks_.size(); }

  void step(StepBatch& batch, Index number, double rate_multiplier) override {
    std::vector<SplitTable::Loan> loans;
    for (Index i = 0; i < std::ssize(tables_); ++i) {
      if (is_dense(i)) {
        Dense& dense = dense_[i - 1];
        loans.push_back({&tables_[i], &dense.request, dense.arrived.matrix()});
      } else {
        const RowRequest& request = i == 0 ? batch.node_request : batch.word_request;
        loans.push_back({&tables_[i], &request, borrowed_[i]->borrow(std::ssize(request.wanted), dim_)});
      }
    }
    SplitTable::fetch(ranks_, loans);
    for (Index i = 1; const Dense& dense : dense_) {
      Parameter& parameter = *borrowed_[i++];
      const Output whole = parameter.borrow(parameter.values().rows, parameter.values().cols);
      backend().join_rows({dense.arrived.matrix(), dense.places.device},
                          {whole.data, whole.size() / dim_, dim_});
    }
    std::vector<AdamUpdate> updates;
    backend().run_step([&] { updates = find_updates(batch, number / ranks(), rate_multiplier); });
    SplitTable::sum_updates(ranks_, loans, updates);
    backend().adam(updates);
  }

  /// Does this rank's part in a command that needs no batch.
  void follow(const Command& command) {
    const auto [table, part, first, count] = command.numbers;
    if (command.kind == kSumLoss) sum_loss(command.numbers[0] != 0);
    if (command.kind == kGather) tables_[table].gather(static_cast<SplitTable::Part>(part), first, count, {});
    if (command.kind == kScatter)
      tables_[table].scatter(static_cast<SplitTable::Part>(part), first, count, {});
  }

 protected:
  double sum_loss(bool clear) {
    const double own = clear ? Learner::take_loss() : loss().download()[0];
    double sum = 0;
    stop_wanted_ = false;
    for (const auto [of_rank, stops] : ranks_.gather(std::array{own, ranks_.wants_to_stop ? 1.0 : 0.0})) {
      sum += of_rank;
      stop_wanted_ |= stops > 0;
    }
    return sum;
  }

  [[nodiscard]] bool is_dense(Index table) const {
    return table > 0 && table < std::ssize(borrowed_) - (splits_words_ ? 1 : 0);
  }

  Ranks& ranks_;
  bool stop_wanted_ = false;  ///< by any rank, at the last sum of the loss
  Index dim_;
  std::vector<Parameter*> borrowed_;
  std::deque<SplitTable> tables_;  ///< one for each of those

 private:
  struct Dense {
    RowRequest request;
    Staged<std::int32_t> places;
    Buffer<float> arrived;  ///< its rows, grouped by their owners
  };

  bool splits_words_;
  std::deque<Dense> dense_;
  BatchUpload upload_;
};

/// Gives the command for each piece of work before it does its own part.
class RootLearner final : public SplitLearner {
 public:
  RootLearner(Ranks& ranks, const RunContext& context, const Model& model)
      : SplitLearner(ranks, context.backend, model.config, model.encoder, model.types.nodes()),
        job_(*context.job) {}

  void prepare(const StepSampler& sampler, Index first, Index end) override {
    Learner::prepare(sampler, first, end);
    const std::string path = fmt::format("{}/walks-{}", job_.folder, ++phases_);
    ArrayWriter file(path);
    sampler.batches().walks().graph().save(file);
    sampler.batches().walks().save(file);
    sampler.batches().save(file);
    file.close();
    ranks_.direct({kPrepare, {first, end}}, [&] { ranks_.broadcast(path); });
  }

  void step(StepBatch& batch, Index number, double rate_multiplier) override {
    ranks_.direct({kStep, {number}, rate_multiplier},
                  [&] { SplitLearner::step(batch, number, rate_multiplier); });
  }

  double take_loss() override {
    const double sum = whole_loss(true);
    if (stop_wanted_) job_.stop();
    return sum;
  }

  /// The entries are those of a single process, so any number of ranks can restore them.
  void archive(Archive& archive) override {
    const Index row_bytes = dim_ * Index{sizeof(float)};
    for (Index i = 0; i < std::ssize(tables_); ++i) {
      for (Index part = 0; const char* name : {"values", "mean", "variance"}) {
        archive.add_in_pieces(fmt::format("{}.{}", name, i), tables_[i].rows() * row_bytes,
                              rows_per_piece() * row_bytes, [&](Index at, std::span<std::byte> bytes) {
                                const std::span rows(reinterpret_cast<float*>(bytes.data()),
                                                     bytes.size() / sizeof(float));
                                archive.restores() ? scatter(i, part, at / row_bytes, rows)
                                                   : gather(i, part, at / row_bytes, rows);
                              });
        ++part;
      }
    }
    double sum = whole_loss(archive.restores());
    archive.add("loss sum", sum);
    if (archive.restores()) loss().upload({&sum, 1});
  }

  Encoder& encoder() override {
    for (Index i = 1; i < std::ssize(tables_); ++i) {
      const HostMatrix whole = gather_values(i);
      const Output values = is_dense(i) ? borrowed_[i]->values() : borrowed_[i]->borrow(whole.rows, dim_);
      backend().upload(values.data, whole.values.data(), whole.values.size() * sizeof(float));
    }
    return Learner::encoder();
  }

  void upload_table(const HostMatrix& table) override {
    for (Index first = 0; first < table.rows; first += rows_per_piece())
      scatter(0, 0, first, table.slice(first, std::min(rows_per_piece(), table.rows - first)));
  }

  /// The last call: the workers then give up their memory, which the finish can use.
  HostMatrix download_table() override {
    HostMatrix table = gather_values(0);
    ranks_.direct({kEnd}, [] {});
    return table;
  }

 private:
  [[nodiscard]] Index rows_per_piece() const { return round_up(divide_up(kFloatsPerPiece, dim_), ranks()); }

  double whole_loss(bool clear) {
    double sum = 0;
    ranks_.direct({kSumLoss, {clear ? 1 : 0}}, [&] { sum = sum_loss(clear); });
    return sum;
  }

  void gather(Index table, Index part, Index first, std::span<float> rows) {
    const Index count = std::ssize(rows) / dim_;
    ranks_.direct({kGather, {table, part, first, count}},
                  [&] { tables_[table].gather(static_cast<SplitTable::Part>(part), first, count, rows); });
  }

  void scatter(Index table, Index part, Index first, std::span<const float> rows) {
    const Index count = std::ssize(rows) / dim_;
    ranks_.direct({kScatter, {table, part, first, count}},
                  [&] { tables_[table].scatter(static_cast<SplitTable::Part>(part), first, count, rows); });
  }

  HostMatrix gather_values(Index table) {
    HostMatrix whole = HostMatrix::zeros(tables_[table].rows(), dim_);
    for (Index first = 0; first < whole.rows; first += rows_per_piece())
      gather(table, 0, first,
             std::span(whole.values)
                 .subspan(first * dim_, std::min(rows_per_piece(), whole.rows - first) * dim_));
    return whole;
  }

  const Job& job_;
  int phases_ = 0;
};

void save_matrix(const HostMatrix& matrix, ArrayWriter& file) {
  file.add_one(matrix.rows);
  file.add_one(matrix.cols);
  file.add(matrix.values);
}

HostMatrix take_matrix(ArrayReader& file) {
  return {file.take_one<Index>(), file.take_one<Index>(), file.take_copy<std::vector<float>>()};
}

/// A worker's walks and batches for some steps.
struct WorkerPhase {
  WorkerPhase(ArrayReader file, const RunContext& context, const Config& config, const Content& content,
              Index vocabulary, const Ranks& ranks, const Command& command)
      : graph(file),
        walks(graph, file),
        sampler(config, content, vocabulary, {walks, file}, ranks.size()),
        batches(context, sampler, command.numbers[0], command.numbers[1], ranks.rank(), ranks.size()) {}

  Graph graph;
  Walks walks;
  StepSampler sampler;
  BatchFeed batches;
};

/// From kBegin to kEnd. False if the job ends first.
bool serve_one_training(Ranks& ranks, Device device, int threads, Reporter& reporter) {
  ArrayReader file(ranks.broadcast(""));
  const Content content = Content::mapped(file);
  const Config config = parse_config(file.take_copy<std::string>());
  WarningsOnly warnings(reporter);
  const auto backend =
      open_device(device, backend_options(config, threads), training_workload(config), warnings);
  ranks.connect(*backend);
  const auto nodes = file.take_one<Index>();
  EncoderWeights weights{config.model.dim, take_matrix(file), take_matrix(file)};
  while (weights.features.size() < content.features.size()) weights.features.push_back(take_matrix(file));
  const Index vocabulary = weights.words.rows;
  SplitLearner learner(ranks, *backend, config, std::exchange(weights, {}), nodes);

  std::unique_ptr<WorkerPhase> phase;
  while (const std::optional<Command> command = ranks.await()) {
    if (command->kind == kEnd) return true;
    if (command->kind == kPrepare) {
      phase.reset();
      phase = std::make_unique<WorkerPhase>(ArrayReader(ranks.broadcast("")),
                                            RunContext{*backend, threads, warnings}, config, content,
                                            vocabulary, ranks, *command);
      learner.prepare(phase->sampler, command->numbers[0], command->numbers[1]);
    } else if (command->kind == kStep) {
      phase->batches.feed(
          [&](StepBatch& batch) { learner.step(batch, command->numbers[0], command->factor); });
    } else {
      learner.follow(*command);
    }
  }
  return false;
}

}  // namespace

std::unique_ptr<Learner> start_split_training(Ranks& ranks, const RunContext& context, TrainingData& data) {
  const Model& model = data.model;
  const std::string path = context.job->folder + "/content";
  ArrayWriter file(path);
  data.content.save(file);
  Config settings = model.config;
  settings.data = {.encoding = settings.data.encoding};  // a worker reads no input
  file.add(to_yaml(settings));
  file.add_one(model.types.nodes());
  save_matrix(model.encoder.words, file);
  save_matrix(model.encoder.gru, file);
  for (const HostMatrix& projection : model.encoder.features) save_matrix(projection, file);
  file.close();
  ArrayReader mapped(path);
  data.content = Content::mapped(mapped);

  ranks.direct({kBegin}, [&] {
    ranks.broadcast(path);
    const std::string transport = ranks.connect(context.backend);
    context.reporter.note(fmt::format("Training on {} ranks of {}, which exchange rows by {}", ranks.size(),
                                      counted(context.threads, "thread"), transport));
  });
  return std::make_unique<RootLearner>(ranks, context, model);
}

void serve_as_worker(Ranks& ranks, Device device, int threads, Reporter& reporter) {
  while (ranks.await() && serve_one_training(ranks, device, threads, reporter)) {
  }
}

}  // namespace carl
