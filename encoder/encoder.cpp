#include "encoder/encoder.h"

#include <numeric>

#include "sampler/interruption.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

Input feature_matrix(const EncoderBatch::FeatureRows& features, const Parameter& projection) {
  return {features.values.device.data, features.rows.device.size, projection.values().rows};
}

ScratchNeed inference_scratch(const EncoderLimits& limits) {
  return {.dim = limits.sequences.dim, .summed_entries = limits.bag_entries};
}

}  // namespace

Encoder::Encoder(Backend& backend, const EncoderWeights& weights, bool train_words)
    : backend_(&backend),
      dim_(weights.dim),
      train_words_(train_words && !weights.words.empty()),
      words_(to_device(backend, weights.words)),
      gru_(to_device(backend, weights.gru)),
      scratch_(backend),
      output_(backend),
      gru_workspace_(backend),
      upload_(backend) {
  for (const HostMatrix& projection : weights.features)
    features_.emplace_back(to_device(backend, projection));
}

Encoder Encoder::frozen(Backend& backend, const EncoderWeights& weights) {
  if (!backend.is_host() || weights.words.empty()) return {backend, weights};
  Encoder encoder(backend, {weights.dim, {}, weights.gru, weights.features});
  encoder.lent_words_ = {weights.words.values.data(), weights.words.rows, weights.words.cols};
  return encoder;
}

void Encoder::reserve(const EncoderLimits& limits, GruMode mode) {
  nodes_per_batch_ = limits.nodes;
  upload_.reserve(limits.upload_bytes(GruMode::inference));
  output_.reserve(limits.nodes * dim_);
  if (!features_.empty()) scratch_.reserve(limits.nodes * dim_);
  if (gru_.empty()) return;
  gru_workspace_.reserve(static_cast<Index>(backend_->gru_workspace_bytes(limits.sequences, mode)));
  if (train_words_) words_.reserve_gradient(limits.sequences.words * dim_);
}

Index Encoder::reserved_bytes(const Backend& backend, const EncoderLimits& limits, GruMode mode,
                              bool train_words) {
  const GruShape& sequences = limits.sequences;
  const Index rows =
      (limits.feature_widths.empty() ? 1 : 2) * limits.nodes + (train_words ? sequences.words : 0);
  const Index workspace = sequences.tokens > 0 ? backend.gru_workspace_bytes(sequences, mode) : 0;
  return limits.upload_bytes(GruMode::inference) + float_bytes(rows, sequences.dim) + workspace;
}

Index Encoder::encode_all_bytes(const Backend& backend, const EncoderLimits& limits) {
  return reserved_bytes(backend, limits, GruMode::inference, false) +
         backend.scratch_bytes(inference_scratch(limits));
}

GruBatch Encoder::gru_batch(const EncoderBatch& batch, GruMode mode) {
  GruBatch task = batch.sequences(word_vectors(), mode);
  task.weights = GruWeights<const float>::packed(gru_.values().data, dim_, dim_);
  task.workspace =
      gru_workspace_.resize(static_cast<Index>(backend_->gru_workspace_bytes(task.shape(), mode))).flat();
  return task;
}

Input Encoder::forward(const EncoderBatch& batch, GruMode mode) {
  const Output out = output_.resize(batch.size(), dim_);
  if (!gru_.empty()) backend_->gru_forward(gru_batch(batch, mode), out);
  if (gru_.empty() || !batch.bags.columns.device.empty())
    backend_->sum_rows(batch.bags.device(), word_vectors(), out,
                       gru_.empty() ? Write::overwrite : Write::add);
  for (std::size_t set = 0; set < features_.size(); ++set) {
    const Input given = feature_matrix(batch.features[set], features_[set]);
    backend_->multiply(given, features_[set].values(), Transpose::none, scratch_.resize(given.rows, dim_),
                       Write::overwrite);
    backend_->scatter_rows(scratch_.matrix(), batch.features[set].rows.device, out);
  }
  return out;
}

void Encoder::backward(const EncoderBatch& batch, Input gradient) {
  output_gradient_ = gradient;
  if (!gru_.empty()) {
    backend_->gru_backward(gru_batch(batch, GruMode::training), gradient,
                           {GruWeights<float>::packed(gru_.new_gradient().data, dim_, dim_),
                            words_.new_gradient(train_words_ ? batch.sequence_words : 0)});
  }
  for (std::size_t set = 0; set < features_.size(); ++set) {
    const Input given = feature_matrix(batch.features[set], features_[set]);
    backend_->join_rows({gradient, batch.features[set].rows.device}, scratch_.resize(given.rows, dim_));
    backend_->multiply(given, scratch_.matrix(), Transpose::left, features_[set].new_gradient(),
                       Write::overwrite);
  }
}

std::vector<AdamUpdate> Encoder::updates(const EncoderBatch& batch, const AdamSettings& for_words,
                                         const AdamSettings& for_the_rest) {
  std::vector<AdamUpdate> all;
  for (Parameter* parameter : dense_parameters()) all.push_back(parameter->update(for_the_rest));
  if (train_words_) {
    AdamUpdate& words = all.emplace_back(words_.update(batch.words.device, for_words));
    words.spread = batch.bags_by_word.device();
    words.source = output_gradient_;
  }
  return all;
}

HostMatrix Encoder::encode(const Content& content, std::span<const NodeId> nodes, const Progress& progress) {
  constexpr Index kMostBatchesTogether = 8;
  const int threads = backend_->host_threads();
  HostMatrix vectors = HostMatrix::zeros(std::ssize(nodes), dim_, threads);
  // Threads lay out a few batches side by side, which the back end then takes in turn.
  std::vector<EncoderBatch> batches(
      std::min<Index>({threads, kMostBatchesTogether, divide_up(vectors.rows, nodes_per_batch_)}));
  const Index nodes_together = std::ssize(batches) * nodes_per_batch_;
  for (Index first = 0; first < vectors.rows; first += nodes_together) {
    if (progress) progress(static_cast<double>(first) / vectors.rows);
    const Index count = std::min(nodes_together, vectors.rows - first);
    parallel_for(count, nodes_per_batch_, threads, [&](Index begin, Index end) {
      batches[begin / nodes_per_batch_].fill(content, nodes.subspan(first + begin, end - begin), 0, {});
    });
    for (Index begin = 0; begin < count; begin += nodes_per_batch_) {
      allow_interruption();
      EncoderBatch& batch = batches[begin / nodes_per_batch_];
      batch.add_to(upload_);
      upload_.deliver();
      const HostMatrix rows = to_host(*backend_, forward(batch, GruMode::inference));
      parallel_each(rows.rows, threads, [&](Index row) {
        std::ranges::copy(rows.row(row), vectors.row(first + begin + batch.places.host[row]).begin());
      });
    }
  }
  if (progress) progress(1);
  return vectors;
}

HostMatrix Encoder::encode_all(const Content& content, const Progress& progress) {
  const EncoderLimits limits(content, kNodesPerBatch, word_vectors().rows, dim_);
  const ReservedScratch scratch(*backend_, inference_scratch(limits));
  reserve(limits, GruMode::inference);
  std::vector<NodeId> nodes(content.sequences.size());
  std::iota(nodes.begin(), nodes.end(), kFirstNode);
  return encode(content, nodes, progress);
}

EncoderWeights Encoder::download() const {
  EncoderWeights weights{dim_, words_.download(), gru_.download(), {}};
  for (const Parameter& projection : features_) weights.features.push_back(projection.download());
  return weights;
}

std::vector<Parameter*> Encoder::dense_parameters() {
  std::vector<Parameter*> present{&gru_};
  for (Parameter& projection : features_) present.push_back(&projection);
  std::erase_if(present, [](const Parameter* parameter) { return parameter->empty(); });
  return present;
}

std::vector<Parameter*> Encoder::trained_parameters() {
  std::vector<Parameter*> trained = dense_parameters();
  if (train_words_) trained.push_back(&words_);
  return trained;
}

}  // namespace carl
