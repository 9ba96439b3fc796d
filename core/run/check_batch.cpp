#include "core/run/check_batch.h"

#include <cmath>
#include <numeric>
#include <ranges>

#include "sampler/ragged.h"

namespace carl {
namespace {

/// Of most matrices: more than the warps of one block, and no multiple of them.
constexpr Index kRows = 21;
/// Enough for one row to be summed by several warps.
constexpr Index kLongRow = 150;
constexpr Index kShortRow = 3;
constexpr Index kSparseEntries = kLongRow + (kRows - 1) * kShortRow;
/// CUB sorts a few thousand items in one block, and more than that with the kernels that real batches need.
constexpr Index kItemsToSort = 8192;
constexpr Index kTriplets = kItemsToSort / 4;
/// Of the GRU. Further texts are empty, and only make it choose other kernels.
constexpr Index kTextsWithWords = 36;
constexpr Index kLongestText = 6;

/// Scratch that grew during the first round would put off its graph.
ScratchNeed step_scratch(Index dim) {
  return {.dim = dim,
          .summed_entries = kSparseEntries,
          .updated_rows = kRows,
          .gru_tokens = kTextsWithWords * kLongestText,
          .triplets = kTriplets,
          .softmax_queries = kRows,
          .softmax_keys = kRows};
}

std::vector<std::int32_t> offsets_of(std::vector<std::int32_t> lengths) {
  lengths.insert(lengths.begin(), 0);
  std::partial_sum(lengths.begin(), lengths.end(), lengths.begin());
  return lengths;
}

/// Random values within this bound make rows of about length 1.
float unit_bound(Index dim) {
  return std::sqrt(3.0F / dim);
}

}  // namespace

// The arrays

template <class T>
Matrix<T> CheckBatch::put(const std::vector<T>& values, Index cols) {
  std::byte* const data = arrays_.emplace_back(backend_, std::as_bytes(std::span(values))).data();
  return {reinterpret_cast<T*>(data), std::ssize(values) / cols, cols};
}

std::vector<float> CheckBatch::draw(Index count, float low, float high) {
  std::vector<float> values(count);
  for (float& value : values) value = low + (high - low) * random_.uniform();
  return values;
}

std::vector<std::int32_t> CheckBatch::draw_below(Index count, Index bound) {
  std::vector<std::int32_t> numbers(count);
  for (std::int32_t& number : numbers) number = static_cast<std::int32_t>(random_.below(bound));
  return numbers;
}

Output CheckBatch::random(Index rows, Index cols, float bound) {
  return put(draw(rows * cols, -bound, bound), cols);
}

Indices CheckBatch::distinct_rows(Index count) {
  std::vector<std::int32_t> rows;
  for (Index i = count - 1; i >= 0; --i) rows.push_back(static_cast<std::int32_t>(2 * i));
  return put(rows).flat();
}

/// It is square. Its first row is long, and so is its first column.
SparseRows CheckBatch::random_sparse(Index longest) {
  std::vector<std::int32_t> lengths(kRows, kShortRow);
  lengths.front() = static_cast<std::int32_t>(longest);
  const std::vector<std::int32_t> offsets = offsets_of(lengths);
  std::vector<std::int32_t> columns = draw_below(offsets.back(), kRows);
  for (std::size_t i = 0; i < columns.size(); i += 2) columns[i] = 0;
  return {put(offsets).flat(), put(columns).flat(), random(offsets.back(), 1).flat()};
}

template <class T>
Matrix<T> CheckBatch::output(Tasks& tasks, const std::string& name, Index rows, Index cols) {
  const Matrix<T> matrix = put(std::vector<T>(rows * cols), cols);
  const auto reset = [this, matrix] {
    const std::vector poison(matrix.size() * sizeof(T), std::byte{0xFF});
    backend_.upload(matrix.data, poison.data(), poison.size());
  };
  const auto read = [this, matrix] {
    const std::vector<T> values = download(backend_, matrix.flat());
    return std::vector<double>(values.begin(), values.end());
  };
  tasks.written.push_back({name, reset, read});
  return matrix;
}

Output CheckBatch::changed(Tasks& tasks, const std::string& name, Index rows, Index cols, float low,
                           float high) {
  const std::vector<float> start = draw(rows * cols, low, high);
  const Output matrix = put(start, cols);
  const auto reset = [this, matrix, start] {
    backend_.upload(matrix.data, start.data(), float_bytes(matrix.size()));
  };
  const auto read = [this, matrix, start] {
    std::vector<double> change(start.size());
    std::ranges::transform(download(backend_, matrix.flat()), start, change.begin(), std::minus{});
    return change;
  };
  tasks.written.push_back({name, reset, read});
  return matrix;
}

double* CheckBatch::loss(Tasks& tasks, const std::string& name) {
  double* const sum = output<double>(tasks, name, 1).data;
  tasks.calls.emplace_back([this, sum](int) { backend_.zero(sum, sizeof(double)); });
  return sum;
}

// The tasks

void CheckBatch::add_random_numbers() {
  const Output out = output(others_, "the random numbers", kRows, dim_);
  others_.calls.emplace_back([=, this](int) { backend_.fill_uniform(out.flat(), 1, RandomKey{2}); });
}

void CheckBatch::add_products() {
  const Input left = random(kRows, dim_);
  const Input right = random(kRows, dim_);
  const Output of_rows = output(step_, "a product of matrices", kRows, kRows);
  const Output of_columns = output(step_, "a product of matrices", dim_, dim_);
  const Output added = changed(step_, "a product of matrices", kRows, dim_);
  step_.calls.emplace_back([=, this](int) {
    backend_.multiply(left, right, Transpose::right, of_rows, Write::overwrite);
    backend_.multiply(left, right, Transpose::left, of_columns, Write::overwrite);
    backend_.multiply(of_rows, right, Transpose::none, added, Write::add);
  });
}

void CheckBatch::add_joined_rows() {
  std::vector<std::int32_t> second_rows = draw_below(kRows, kRows);
  second_rows.back() = -1;
  const JoinedRows rows{random(2 * kRows, dim_), distinct_rows(kRows), random(kRows, dim_),
                        put(second_rows).flat(), true};
  const Output out = output(step_, "the batch's vectors", kRows, dim_);
  const Input out_gradient = random(kRows, dim_);
  const JoinedGradients gradients{
      output(step_, "the gradient of the id embeddings", kRows, dim_),
      changed(step_, "the gradient of the encoded vectors", 2 * kRows, dim_, 0, 0)};
  step_.calls.emplace_back([=, this](int) {
    backend_.join_rows(rows, out);
    backend_.join_rows_backward(rows, out_gradient, gradients);
  });
}

void CheckBatch::add_scattered_rows() {
  const Input in = random(kRows, dim_);
  const Indices rows = distinct_rows(kRows);
  const Output table = changed(step_, "the rows that features are added to", 2 * kRows, dim_);
  step_.calls.emplace_back([=, this](int) { backend_.scatter_rows(in, rows, table); });
}

void CheckBatch::add_summed_rows() {
  const SparseRows sparse = random_sparse(kLongRow);
  const Input table = random(kRows, dim_);
  const Output out = changed(step_, "the sums of word vectors", kRows, dim_);
  step_.calls.emplace_back([=, this](int) { backend_.sum_rows(sparse, table, out, Write::add); });
}

void CheckBatch::add_spread_rows() {
  const SparseRows sparse = random_sparse(kItemsToSort);
  const Input in = random(kRows, dim_);
  const Output out = output(others_, "the SVD's sums by word", kRows, dim_);
  others_.calls.emplace_back([=, this](int) { backend_.spread_rows(sparse, in, out, Write::overwrite); });
}

void CheckBatch::add_top_k() {
  constexpr Index kQueries = 3;
  constexpr Index kCandidates = 1500;
  constexpr Index kBest = 10;
  const Input scores = random(kQueries, kCandidates);
  const auto columns = output<std::int32_t>(others_, "the nearest neighbours", kQueries, kBest);
  const Output values = output(others_, "the nearest neighbours' scores", kQueries, kBest);
  others_.calls.emplace_back([=, this](int) { backend_.top_k(scores, columns, values); });
}

void CheckBatch::add_gru(Tasks& tasks, Index texts, GruMode mode) {
  const Index with_words = std::min(texts, kTextsWithWords);
  std::vector<std::int32_t> lengths(texts);
  for (Index i = 0; i < with_words; ++i)
    lengths[i] = static_cast<std::int32_t>(kLongestText - i * kLongestText / with_words);
  const std::vector<std::int32_t> offsets = offsets_of(lengths);
  const std::vector<std::int32_t> tokens = draw_below(offsets.back(), kRows);
  const auto word_at = [&](std::int32_t place) { return tokens[place]; };
  const TokenLists uses = grouped(kRows, std::views::iota(0, offsets.back()), word_at, std::identity{});

  const Input weights = random(1, GruWeights<float>::count(dim_, dim_), unit_bound(dim_));
  GruBatch batch{
      .weights = GruWeights<const float>::packed(weights.data, dim_, dim_),
      .words = random(2 * kRows, dim_),
      .word_rows = distinct_rows(kRows),
      .offsets = put(offsets).flat(),
      .tokens = put(tokens).flat(),
      .use_offsets = put(std::vector<std::int32_t>(uses.offsets.begin(), uses.offsets.end())).flat(),
      .uses = put(uses.values).flat(),
      .longest = kLongestText,
      .mode = mode};
  batch.workspace = put(std::vector<std::byte>(backend_.gru_workspace_bytes(batch.shape(), mode))).flat();
  const Output out = output(tasks, "the GRU's output", texts, dim_);
  tasks.calls.emplace_back([=, this](int) { backend_.gru_forward(batch, out); });
  if (mode == GruMode::inference) return;

  // As small as a real step's, so that half precision has to scale it.
  const Input out_gradient = random(texts, dim_, 1e-4F);
  const GruGradients gradients{{output(tasks, "the gradient of the GRU's input weights", 3 * dim_, dim_),
                                output(tasks, "the gradient of the GRU's recurrent weights", 3 * dim_, dim_),
                                output(tasks, "the gradient of the GRU's biases", 3 * dim_).flat()},
                               output(tasks, "the gradient of the GRU's word vectors", kRows, dim_)};
  tasks.calls.emplace_back([=, this](int) { backend_.gru_backward(batch, out_gradient, gradients); });
}

void CheckBatch::add_transformer(Index head_width) {
  const TransformerShape shape{.dim = 2 * head_width, .hidden = 64, .heads = 2, .epsilon = 1e-6F};
  const float* const weights = random(1, shape.weights(), unit_bound(shape.dim)).data;
  TransformerLayer layer = TransformerLayer::packed(weights, shape);
  // Scales as small as the other weights would hide what comes before them.
  for (LayerNorm* norm : {&layer.after_attention, &layer.after_network})
    norm->scale = put(draw(shape.dim, 1, 2)).data;
  const std::vector<std::int32_t> offsets = offsets_of({35, 3});
  const TokenBatch batch{put(offsets).flat(), offsets[1],
                         changed(others_, "the pretrained encoder's output", offsets.back(), shape.dim)};
  others_.calls.emplace_back([=, this](int) { backend_.transformer_layer(layer, batch); });
}

void CheckBatch::add_triplet_loss() {
  std::vector<std::int32_t> triplets = draw_below(3 * kTriplets, kRows);
  for (std::size_t i = 0; i < triplets.size(); i += 6) triplets[i] = 0;  // a hub
  const TripletLoss task{.vectors = random(kRows, dim_, unit_bound(dim_)),
                         .triplets = put(triplets, 3),
                         .gradient = output(step_, "the gradient of the triplet loss", kRows, dim_),
                         .loss = loss(step_, "the triplet loss")};
  step_.calls.emplace_back([this, task = task](int round) mutable {
    task.scale = 1.0F + round;
    backend_.triplet_loss(task);
  });
}

void CheckBatch::add_gaussian_loss() {
  const GaussianLoss task{.vectors = random(2 * kRows, dim_),
                          .encoded = random(kRows, dim_),
                          .rows = distinct_rows(kRows),
                          .weights = put(draw(kRows, 0.5, 1)).flat(),
                          .vectors_gradient = changed(step_, "the regulariser's gradient", 2 * kRows, dim_),
                          .encoded_gradient = output(step_, "the regulariser's gradient", kRows, dim_),
                          .loss = loss(step_, "the regulariser")};
  step_.calls.emplace_back([=, this](int) { backend_.gaussian_loss(task); });
}

void CheckBatch::add_softmax_loss() {
  // Each row's one target is the next row.
  std::vector<std::int32_t> targets(kRows);
  std::iota(targets.begin(), targets.end() - 1, 1);
  const SoftmaxLoss task{.queries = random(kRows, dim_, unit_bound(dim_)),
                         .groups = put(offsets_of({kRows / 3, kRows - kRows / 3})).flat(),
                         .bias = random(kRows, 1).flat(),
                         .targets = {put(offsets_of(std::vector<std::int32_t>(kRows, 1))).flat(),
                                     put(targets).flat(), put(draw(kRows, 0.5, 1)).flat()},
                         .queries_gradient = output(step_, "the gradient of the softmax loss", kRows, dim_),
                         .loss = loss(step_, "the softmax loss")};
  step_.calls.emplace_back([this, task = task](int round) mutable {
    task.temperature = 0.25F * (1.0F + round);
    backend_.softmax_loss(task);
  });
}

void CheckBatch::add_skip_gram(Index dim) {
  const std::vector<std::int32_t> offsets = offsets_of({SkipGramBatch::kMaxLength, 2, 9});
  constexpr Index kNegatives = SkipGramBatch::kMaxNegatives;
  const float bound = unit_bound(dim);
  const SkipGramBatch batch{
      .centres = changed(others_, "skip-gram's update of the centres", kRows, dim, -bound, bound),
      .contexts = changed(others_, "skip-gram's update of the contexts", kRows, dim, -bound, bound),
      .offsets = put(offsets).flat(),
      .ids = put(draw_below(offsets.back(), kRows)).flat(),
      .negatives = put(draw_below((std::ssize(offsets) - 1) * kNegatives, kRows), kNegatives),
      .window = 5,
      .negative_weight = 0.25F,
      .rate = 0.1F,
      .max_uses = 2,
      .loss = loss(others_, "skip-gram's loss")};
  others_.calls.emplace_back([=, this](int) { backend_.skip_gram(batch); });
}

void CheckBatch::add_adam() {
  const auto state = [&](Index rows) {
    return AdamState{changed(step_, "Adam's update", rows, dim_),
                     changed(step_, "Adam's first moment", rows, dim_),
                     changed(step_, "Adam's second moment", rows, dim_, 0.5, 1)};
  };
  // Whatever the dimension, four rows are whole groups of four values, for which a GPU has a kernel of its
  // own.
  const AdamUpdate dense{.state = state(4), .gradient = random(4, dim_)};
  const AdamUpdate lazy{.state = state(2 * kRows),
                        .gradient = random(kRows / 2, dim_),
                        .lazy = true,
                        .rows = distinct_rows(kRows),
                        .spread = random_sparse(kLongRow),
                        .source = random(kRows, dim_, 0.1F)};
  step_.calls.emplace_back([=, this](int round) {
    for (AdamUpdate update : {dense, lazy}) {
      update.settings = {.rate = 0.1F * (1.0F + round), .step = 100 + round, .beta2 = 0.9F};
      backend_.adam({&update, 1});
    }
  });
}

CheckBatch::CheckBatch(Backend& backend, const Workload& work, const std::vector<Index>& gru_thresholds)
    : backend_(backend), dim_(work.dim), scratch_(backend, step_scratch(work.dim)) {
  const auto uses = [&](Operation operation) { return work.operations.contains(operation); };
  if (uses(Operation::fill_uniform)) add_random_numbers();
  if (uses(Operation::multiply)) add_products();
  if (uses(Operation::gru_forward)) {
    constexpr Index kFewTexts = 11;
    const GruMode mode = uses(Operation::gru_backward) ? GruMode::training : GruMode::inference;
    add_gru(step_, kFewTexts, mode);
    for (const Index texts : gru_thresholds) add_gru(others_, texts, mode);
  }
  if (uses(Operation::transformer_layer)) {
    add_transformer(TransformerShape::kWidestHead / 2);
    add_transformer(TransformerShape::kWidestHead);
  }
  if (uses(Operation::sum_rows)) add_summed_rows();
  if (uses(Operation::spread_rows)) add_spread_rows();
  if (uses(Operation::scatter_rows)) add_scattered_rows();
  if (uses(Operation::join_rows)) add_joined_rows();
  if (uses(Operation::triplet_loss)) add_triplet_loss();
  if (uses(Operation::gaussian_loss)) add_gaussian_loss();
  if (uses(Operation::softmax_loss)) add_softmax_loss();
  if (uses(Operation::skip_gram)) add_skip_gram(work.skip_gram_dim);
  if (uses(Operation::adam)) add_adam();
  if (uses(Operation::top_k)) add_top_k();
}

std::vector<CheckBatch::Result> CheckBatch::run(int round) {
  std::vector<Result> results;
  const auto take = [&](const Tasks& tasks, bool as_step) {
    const auto call_all = [&] {
      for (const auto& call : tasks.calls) call(round);
    };
    for (const Written& array : tasks.written) array.reset();
    if (as_step) {
      backend_.run_step(call_all);
    } else {
      call_all();
    }
    for (const Written& array : tasks.written) results.push_back({array.name, array.read()});
  };
  if (round == 0) take(others_, false);
  take(step_, true);
  return results;
}

}  // namespace carl
