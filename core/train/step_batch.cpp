#include "core/train/step_batch.h"

#include "core/model/streams.h"

namespace carl {
namespace {

enum class Dropped { words, id_embeddings };

BatchSettings batch_settings(const Model& model) {
  const Config& config = model.config;
  BatchSettings settings{.walks = static_cast<int>(*config.train.walks_per_step),
                         .window = static_cast<int>(config.walks.window),
                         .distance_power = config.walks.distance_power,
                         .negatives = static_cast<int>(config.negatives.count),
                         .negative_power = config.negatives.power,
                         .pool = static_cast<int>(config.negatives.pool),
                         .correction = config.model.correction};
  for (TypeId type = 0; type < model.types.size(); ++type) {
    if (model.has_content(type)) settings.pooled_types.push_back(type);
  }
  return settings;
}

/// The regulariser counts a node once for each term of the loss that it is in, and takes the same mean.
void weigh_pulls(double gamma, StepBatch& batch) {
  const std::vector<std::int32_t>& triplets = batch.triplets.host;
  std::vector<double> share(batch.rows());
  for (std::size_t i = 0; i < triplets.size(); ++i) share[triplets[i]] += 3.0 / std::ssize(triplets);
  const StagedSparse& contexts = batch.contexts;
  for (Index row = 0; row + 1 < std::ssize(contexts.offsets.host); ++row) {
    for (Index i = contexts.offsets.host[row]; i < contexts.offsets.host[row + 1]; ++i) {
      share[row] += contexts.values.host[i];
      share[contexts.columns.host[i]] += contexts.values.host[i];
    }
  }
  batch.pulls.host.clear();
  for (const std::int32_t row : batch.content.places.host)
    batch.pulls.host.push_back(static_cast<float>(gamma * share[row]));
}

void request_rows(const Config& config, int ranks, StepBatch& batch) {
  batch.free_nodes.host = batch.node_request.fill(batch.free_nodes.host, batch.rows(), ranks);
  batch.node_request.add_to(batch.upload);
  if (!config.words.train) return;  // every rank then holds them all
  EncoderBatch& content = batch.content;
  content.renumber_words(batch.word_request.fill(content.words.host, content.sequence_words, ranks));
  batch.word_request.add_to(batch.upload);
}

std::deque<StepBatch> ring_of_batches(const RunContext& context, const StepLimits& limits) {
  std::deque<StepBatch> batches;
  while (std::ssize(batches) < context.stream().slots())
    batches.emplace_back(context.backend).upload.reserve(limits.upload_bytes());
  return batches;
}

}  // namespace

StepSampler::StepSampler(const TrainingData& data, const WalkPlan& plan, int ranks)
    : StepSampler(data.model.config, data.content, data.model.vocabulary.size(),
                  {plan.walks, plan.visits, batch_settings(data.model),
                   stream_key(data.model.config, Draws::negatives)},
                  ranks) {}

StepSampler::StepSampler(const Config& config, const Content& content, Index vocabulary, BatchSampler sampler,
                         int ranks)
    : config_(&config),
      content_(&content),
      sampler_(std::move(sampler)),
      ranks_(ranks),
      limits_(config, sampler_.walks().graph().types(), content, vocabulary, ranks) {}

void StepSampler::fill(Index step, StepBatch& batch) const {
  const Config& config = *config_;
  Batch& sample = batch.sample;
  if (config.model.loss == Loss::triplet) {
    sampler_.sample_triplets(step, sample);
    batch.triplets.host.swap(sample.triplets);
  } else {
    sampler_.sample_contexts(step, sample);
    batch.contexts.offsets.host.swap(sample.context_offsets);
    batch.contexts.columns.host.swap(sample.context_columns);
    batch.contexts.values.host.swap(sample.context_weights);
    batch.type_offsets.host.swap(sample.type_offsets);
    batch.bias.host.swap(sample.bias);
  }

  const std::vector<NodeId>& nodes = sample.nodes.ids();
  const RandomKey key = stream_key(config, Draws::dropout).fork(step);
  batch.content.fill(*content_, nodes, static_cast<float>(config.text.word_dropout),
                     key.fork(Dropped::words));
  batch.content.transpose_bags();
  BatchUpload& upload = batch.upload;
  const bool for_gpu = !upload.backend().is_host();
  if (for_gpu) batch.content.list_uses();

  const Index rows = for_gpu ? round_size(std::ssize(nodes)) : std::ssize(nodes);
  batch.encoded_rows.host.assign(rows, -1);
  for (std::int32_t i = 0; const std::int32_t row : batch.content.places.host)
    batch.encoded_rows.host[row] = i++;
  batch.free_nodes.host.assign(rows, -1);
  Random random(key.fork(Dropped::id_embeddings));
  for (std::size_t row = 0; row < nodes.size(); ++row) {
    if (config.model.objective != Objective::se_hsg || batch.encoded_rows.host[row] < 0 ||
        random.uniform() < config.model.free_share)
      batch.free_nodes.host[row] = nodes[row];
  }
  if (config.model.loss == Loss::softmax) {
    batch.contexts.offsets.host.resize(rows + 1,
                                       static_cast<std::int32_t>(batch.contexts.columns.host.size()));
    batch.bias.host.resize(rows);
  }
  if (config.model.objective == Objective::hsg_sr) weigh_pulls(config.model.gamma, batch);

  if (ranks_ > 1) request_rows(config, ranks_, batch);

  batch.content.add_to(upload);
  for (auto* array : {&batch.encoded_rows, &batch.free_nodes, &batch.triplets, &batch.type_offsets})
    upload.add(*array);
  for (auto* array : {&batch.pulls, &batch.bias}) upload.add(*array);
  upload.add(batch.contexts);
  upload.seal();
}

BatchFeed::BatchFeed(const RunContext& context, const StepSampler& sampler, Index first, Index end, int rank,
                     int ranks)
    : batches_(ring_of_batches(context, sampler.limits())),
      pacer_(context.backend),
      stream_(context.stream(), 0, divide_up(end - first, ranks), [=, this, &sampler](Index round, int slot) {
        sampler.fill(first + round * ranks + rank, batches_[slot]);
      }) {}

void BatchFeed::feed(const std::function<void(StepBatch&)>& step) {
  step(batches_[stream_.next()]);
  pacer_.step_queued();
}

}  // namespace carl
