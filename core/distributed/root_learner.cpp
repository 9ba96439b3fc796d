#include "core/distributed/root_learner.h"

#include <fmt/format.h>

#include "core/distributed/protocol.h"
#include "core/distributed/split_learner.h"
#include "core/text/strings.h"

namespace carl {
namespace {

/// Rank 0 holds no more of a table than this at once.
constexpr Index kFloatsPerPiece = Index{1} << 20;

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
                                if (archive.restores()) {
                                  scatter(i, part, at / row_bytes, rows);
                                } else {
                                  gather(i, part, at / row_bytes, rows);
                                }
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

}  // namespace carl
