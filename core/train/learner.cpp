#include "core/train/learner.h"

namespace carl {

Learner::Learner(Backend& backend, const Config& config, const EncoderWeights& encoder, Buffer<float> table)
    : backend_(&backend),
      config_(config),
      encoder_(backend, encoder, config.words.train),
      table_(std::move(table)),
      vectors_(backend),
      gradient_(backend),
      encoded_gradient_(backend),
      loss_(backend, std::vector<double>(1)) {}

void Learner::prepare(const StepSampler& sampler, Index /*first*/, Index /*end*/) {
  if (scratch_) return;  // all samplers of a run have the same limits
  const StepLimits& limits = sampler.limits();
  const Index dim = config_.model.dim;
  scratch_.emplace(*backend_, limits.scratch);
  encoder_.reserve(limits.content, GruMode::training);
  vectors_.reserve(limits.rows * dim);
  gradient_.reserve(limits.rows * dim);
  table_.reserve_gradient(limits.rows * dim);
  encoded_gradient_.reserve(limits.content.nodes * dim);
}

Index Learner::reserved_bytes(const Backend& backend, const Config& config, const StepLimits& limits) {
  const Index buffers =
      float_bytes(3 * limits.rows + limits.content.nodes, config.model.dim) + sizeof(double);
  return buffers + backend.scratch_bytes(limits.scratch) +
         Encoder::reserved_bytes(backend, limits.content, GruMode::training, config.words.train);
}

Input Learner::contrast(const StepBatch& batch, Input vectors) {
  const Output gradient = gradient_.resize(vectors.rows, vectors.cols);
  if (config_.model.loss == Loss::triplet) {
    const Index count = batch.triplets.device.size / 3;
    backend_->triplet_loss({.vectors = vectors,
                            .triplets = {batch.triplets.device.data, count, 3},
                            .scale = 1.0F / std::max<Index>(count, 1),
                            .gradient = gradient,
                            .loss = loss_.data()});
  } else {
    backend_->softmax_loss({.queries = vectors,
                            .groups = batch.type_offsets.device,
                            .bias = batch.bias.device,
                            .targets = batch.contexts.device(),
                            .temperature = static_cast<float>(config_.model.temperature),
                            .queries_gradient = gradient,
                            .loss = loss_.data()});
  }
  return gradient;
}

std::vector<AdamUpdate> Learner::find_updates(StepBatch& batch, Index number, double rate_multiplier) {
  batch.upload.send();
  const Input encoded = encoder_.forward(batch.content, GruMode::training);
  const Output vectors = vectors_.resize(batch.rows(), config_.model.dim);
  const Output free_gradient = table_.new_gradient(batch.rows());
  const Output encoded_gradient = encoded_gradient_.resize(encoded.rows, vectors.cols);

  const bool regularised = config_.model.objective == Objective::hsg_sr;
  const JoinedRows free{table_.values(), batch.free_nodes.device};
  JoinedRows joined =
      regularised ? free : JoinedRows{encoded, batch.encoded_rows.device, free.first, free.first_rows};
  joined.unit = config_.model.loss == Loss::softmax;
  backend_->join_rows(joined, vectors);
  backend_->join_rows_backward(joined, contrast(batch, vectors),
                               {free_gradient, regularised ? Output{} : encoded_gradient});
  if (regularised) {
    if (joined.unit) backend_->join_rows(free, vectors);
    backend_->gaussian_loss({.vectors = vectors,
                             .encoded = encoded,
                             .rows = batch.content.places.device,
                             .weights = batch.pulls.device,
                             .vectors_gradient = free_gradient,
                             .encoded_gradient = encoded_gradient,
                             .loss = loss_.data()});
  }
  encoder_.backward(batch.content, encoded_gradient);

  const auto at = [&](double rate) {
    return AdamSettings{.rate = static_cast<float>(rate * rate_multiplier), .step = number + 1};
  };
  std::vector<AdamUpdate> updates =
      encoder_.updates(batch.content, at(config_.train.word_rate), at(*config_.train.encoder_rate));
  AdamSettings for_table = at(config_.train.learning_rate);
  for_table.beta1 = static_cast<float>(config_.train.momentum);
  updates.insert(updates.begin(), table_.update(batch.free_nodes.device, for_table));
  return updates;
}

void Learner::step(StepBatch& batch, Index number, double rate_multiplier) {
  backend_->run_step([&] { backend_->adam(find_updates(batch, number, rate_multiplier)); });
}

double Learner::take_loss() {
  const double sum = loss_.download()[0];
  loss_.zero();
  return sum;
}

void Learner::upload_table(const HostMatrix& table) {
  backend_->upload(table_.values().data, table.values.data(), table.values.size() * sizeof(float));
}

std::vector<Parameter*> Learner::parameters() {
  std::vector<Parameter*> all = encoder_.trained_parameters();
  all.insert(all.begin(), &table_);
  return all;
}

void Learner::archive(Archive& archive) {
  const std::vector<Parameter*> all = parameters();
  for (std::size_t i = 0; i < all.size(); ++i) {
    const AdamState state = all[i]->state();
    archive.add("values." + std::to_string(i), *backend_, state.values.flat());
    archive.add("mean." + std::to_string(i), *backend_, state.mean.flat());
    archive.add("variance." + std::to_string(i), *backend_, state.variance.flat());
  }
  archive.add("loss sum", *backend_, loss_.span());
}

}  // namespace carl
