#include "core/train/learner.h"

namespace carl {

Learner::Learner(Backend& backend, const Config& config, const EncoderWeights& encoder, Buffer<float> table)
    : backend_(&backend),
      config_(config),
      encoder_(backend, encoder, config.words.train),
      table_(std::move(table)),
      vectors_(backend),
      gradient_(backend),
      unit_(backend),
      scratch_(backend),
      loss_(backend, std::vector<double>(1)) {}

void Learner::contrast(const StepBatch& batch) {
  const Input vectors = vectors_.matrix();
  const Output gradient = gradient_.resize(vectors.rows, vectors.cols);
  if (config_.model.loss == Loss::triplet) {
    const Index count = batch.triplets.device.size / 3;
    backend_->triplet_loss({.vectors = vectors,
                            .triplets = {batch.triplets.device.data, count, 3},
                            .scale = 1.0F / std::max<Index>(count, 1),
                            .gradient = gradient,
                            .loss = loss_.data()});
    return;
  }
  backend_->normalise_rows(vectors, unit_.resize(vectors.rows, vectors.cols));
  backend_->softmax_loss({.queries = unit_.matrix(),
                          .groups = batch.type_offsets.device,
                          .bias = batch.bias.device,
                          .targets = batch.contexts.device(),
                          .temperature = static_cast<float>(config_.model.temperature),
                          .queries_gradient = scratch_.resize(vectors.rows, vectors.cols),
                          .loss = loss_.data()});
  backend_->normalise_rows_backward(vectors, scratch_.matrix(), gradient);
}

void Learner::compute_gradients(StepBatch& batch) {
  batch.upload.send();
  const Index dim = config_.model.dim;
  const Indices encoded_rows = batch.content.places.device;
  const Indices free_rows = batch.free_rows.device;
  const bool regularised = config_.model.objective == Objective::hsg_sr;

  const Input encoded = encoder_.forward(batch.content, GruMode::training);
  const Output vectors = vectors_.resize(batch.rows(), dim);
  vectors_.zero();
  backend_->gather_rows(table_.values(), batch.free_nodes.device, scratch_.resize(free_rows.size, dim));
  backend_->scatter_rows(scratch_.matrix(), free_rows, vectors);
  if (!regularised) backend_->scatter_rows(encoded, encoded_rows, vectors);

  contrast(batch);

  const Output encoded_gradient = scratch_.resize(encoded.rows, dim);
  if (regularised) {
    backend_->gaussian_loss({.vectors = vectors,
                             .encoded = encoded,
                             .rows = encoded_rows,
                             .weights = batch.pulls.device,
                             .vectors_gradient = gradient_.matrix(),
                             .encoded_gradient = encoded_gradient,
                             .loss = loss_.data()});
  } else {
    backend_->gather_rows(gradient_.matrix(), encoded_rows, encoded_gradient);
  }
  encoder_.backward(batch.content, encoded_gradient);
  backend_->gather_rows(gradient_.matrix(), free_rows, table_.new_gradient(free_rows.size));
}

void Learner::update(const StepBatch& batch, Index step, double pace) {
  const auto at = [&](double rate) {
    return AdamSettings{.rate = static_cast<float>(rate * pace), .step = step + 1};
  };
  table_.update(batch.free_nodes.device, at(config_.train.learning_rate));
  encoder_.update(batch.content, at(config_.train.word_rate), at(*config_.train.encoder_rate));
}

double Learner::take_loss() {
  const double sum = loss_.download()[0];
  loss_.zero();
  return sum;
}

void Learner::archive(Archive& archive) {
  std::vector<Parameter*> parameters = encoder_.trained_parameters();
  parameters.insert(parameters.begin(), &table_);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const AdamState state = parameters[i]->state();
    archive.add("values." + std::to_string(i), *backend_, state.values.flat());
    archive.add("mean." + std::to_string(i), *backend_, state.mean.flat());
    archive.add("variance." + std::to_string(i), *backend_, state.variance.flat());
  }
  archive.add("loss sum", *backend_, loss_.span());
}

}  // namespace carl
