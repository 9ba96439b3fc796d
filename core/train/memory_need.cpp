#include "core/train/memory_need.h"

#include <fmt/format.h>

#include <cmath>

#include "core/finish/hub_fit.h"
#include "core/train/initial_weights.h"
#include "core/train/learner.h"
#include "core/train/sentences.h"
#include "core/train/skip_gram_presets.h"
#include "core/train/step_limits.h"
#include "kernels/error.h"
#include "kernels/host_limits.h"

namespace carl {
namespace {

/// In each direction, an edge has a neighbour, a weight and an alias cell.
constexpr double kGraphBytesPerEdge = 2 * 16;
/// And, while its relation is being sorted, a weight and an entry.
constexpr double kSortingBytesPerEdge = 12;
/// Each end of a relation has an offset and a strength for every node of its type.
constexpr double kGraphBytesPerRow = 16;
/// A node's place among the starts, counts of visits, alias cell and bias.
constexpr double kSamplerBytesPerNode = 40;
constexpr double kMegabyte = 1 << 20;
/// The program and its libraries.
constexpr double kProgramBytes = 16 * kMegabyte;

template <std::ranges::contiguous_range Values>
double bytes_in(const Values& values) {
  return static_cast<double>(std::span(values).size_bytes());
}

double bytes_in(const std::vector<std::string>& strings) {
  double bytes = static_cast<double>(strings.size() * sizeof(std::string));
  for (const std::string& text : strings) bytes += text.size() > std::string().capacity() ? text.size() : 0;
  return bytes;
}

template <class Lists>
  requires requires(Lists lists) { lists.offsets; }
double bytes_in(const Lists& lists) {
  return bytes_in(lists.offsets) + bytes_in(lists.values);
}

double data_bytes(const TrainingData& data) {
  const Model& model = data.model;
  double bytes = kProgramBytes + kSamplerBytesPerNode * model.types.nodes() +
                 bytes_in(model.vocabulary.words) + bytes_in(data.texts) + bytes_in(data.content.sequences) +
                 bytes_in(data.content.bags) + bytes_in(data.corpus.words) + bytes_in(data.corpus.texts) +
                 bytes_in(data.outside.works.ids) + bytes_in(data.outside.works.names) +
                 bytes_in(data.outside.citations.edges);
  for (const FixedFeatures& features : data.content.features)
    bytes += bytes_in(features.values) + bytes_in(features.row_of_node);
  for (const NodeSet& nodes : model.nodes) {
    bytes += bytes_in(nodes.ids) + bytes_in(nodes.names) + bytes_in(nodes.times);
    for (const OptionalColumn& column : kOptionalColumns) bytes += bytes_in(nodes.*column.values);
  }
  if (data.earlier) bytes += bytes_in(data.earlier->vectors.values);
  if (model.pretrained) {
    // Its files and their weights; and its vectors in the model, as features, and in the validation split.
    for (const auto& [name, file] : *model.pretrained) bytes += 2.0 * file.size();
    for (const TypeId type : model.text_types)
      bytes += 3.0 * sizeof(float) * data.sentence_dim * model.types.count(type);
  }
  std::size_t most_edges = 0;
  for (const Relation& relation : model.relations) {
    bytes += (sizeof(Edge) + kGraphBytesPerEdge) * relation.edges.size();
    for (const TypeId end : {relation.from, relation.to}) bytes += kGraphBytesPerRow * model.types.count(end);
    most_edges = std::max(most_edges, relation.edges.size());
  }
  return bytes + kSortingBytesPerEdge * most_edges;
}

/// The pretrained encoder's vectors are a set of features that the content does not have yet.
void add_sentence_features(const TrainingData& data, EncoderLimits& limits) {
  if (data.model.pretrained) limits.feature_widths.push_back(data.sentence_dim);
}

/// Of the GRU and of the features' projections.
Index dense_weight_bytes(const EncoderLimits& limits) {
  const Index dim = limits.sequences.dim;
  Index bytes = limits.sequences.tokens > 0 ? float_bytes(GruWeights<float>::count(dim, dim)) : 0;
  for (const Index width : limits.feature_widths) bytes += float_bytes(width, dim);
  return bytes;
}

/// Sets the parameters and the batch of training by Adam, and the host's copies of a GPU's batches.
void add_adam_steps(const RunContext& context, const TrainingData& data, MemoryNeed& need) {
  const Model& model = data.model;
  const Config& config = model.config;
  const Index dim = config.model.dim;
  const int ranks = context.job != nullptr ? context.job->ranks : 1;
  StepLimits limits(config, model.types, data.content, model.vocabulary.size(), ranks);
  add_sentence_features(data, limits.content);

  // What is trained has two moments, and dense weights have a whole gradient too.
  const Index words = float_bytes(model.vocabulary.size(), dim);
  need.parameters = 3 * float_bytes(model.types.nodes(), dim) + (config.words.train ? 3 : 1) * words +
                    4 * dense_weight_bytes(limits.content);
  need.parameters /= ranks;
  // A GPU's slots have room for the largest batch. The CPU's hold only their own, which are seldom near that.
  constexpr int kLargestBatchesOnCpu = 4;
  const Index waiting =
      (context.backend.is_host() ? kLargestBatchesOnCpu : context.stream().slots()) * limits.upload_bytes();
  need.batch = Learner::reserved_bytes(context.backend, config, limits) + waiting;
  // A rank holds the rows that it borrows and those that it lends, their gradients, and at times all words.
  if (ranks > 1) need.batch += 4 * float_bytes(limits.rows + limits.content.words, dim) + words;
  if (!context.backend.is_host()) need.data += 2 * waiting;  // as they are made, and in pinned memory
}

void add_skip_gram_steps(const RunContext& context, const Model& model, MemoryNeed& need) {
  need.parameters = 2 * float_bytes(model.types.nodes(), model.config.skip_gram_dim());
  // A batch of a few megabytes is nothing to the host, and not worth a pass over the walks.
  if (!context.backend.is_host()) need.batch = walk_training_bytes(context, model) - need.parameters;
}

/// Of every node: for the starting table, and after training.
Index encoding_bytes(const Backend& backend, const TrainingData& data) {
  const Index dim = data.model.config.model.dim;
  const Index vocabulary = data.model.vocabulary.size();
  EncoderLimits limits(data.content, Encoder::kNodesPerBatch, vocabulary, dim);
  add_sentence_features(data, limits);
  return float_bytes(vocabulary, dim) + dense_weight_bytes(limits) +
         Encoder::encode_all_bytes(backend, limits);
}

/// Validation is left out, as it repeats these stages on a part of the network.
void add_other_stages(const RunContext& context, const TrainingData& data, MemoryNeed& need) {
  const auto add = [&](const char* name, double bytes) {
    if (bytes <= need.other_stage) return;
    need.other_stage = bytes;
    need.other_stage_name = name;
  };
  add("the pretrained encoder", sentence_bytes(context, data.model));
  add("the word vectors", word_vector_bytes(context, data));
  add("encoding", encoding_bytes(context.backend, data));
  for (const TypeId hub : data.model.hubs) add("the finish", hub_fit_bytes(context.backend, data.model, hub));
}

/// The most that the host holds at once beside the data and a batch.
double host_vectors(const Backend& backend, const MemoryNeed& need) {
  return std::max(need.finish, need.result + (backend.is_host() ? need.parameters : 0));
}

double host_peak(const Backend& backend, const MemoryNeed& need) {
  if (!backend.is_host()) return need.data + host_vectors(backend, need);
  return need.data + std::max(host_vectors(backend, need) + need.batch, need.other_stage);
}

std::string megabytes(double bytes) {
  return fmt::format("{:.0f} MB", std::ceil(bytes / kMegabyte));
}

void check_need(const RunContext& context, const MemoryNeed& need) {
  if (context.job != nullptr) {
    // Rank 0's other arrays are in files, and the ranks of a machine share its memory but not its GPUs.
    const double sharing = context.backend.is_host() ? context.job->neighbours : 1;
    return check_memory(
        context.backend,
        {sharing * need.parameters, sharing * need.batch, need.other_stage, need.other_stage_name},
        static_cast<double>(host_free_bytes()));
  }
  // What the process holds already is part of the need.
  const std::size_t held = 1024 * number_in("/proc/self/status", "RssAnon:").value_or(0);
  check_memory(context.backend, need, static_cast<double>(held + host_free_bytes()));
}

}  // namespace

MemoryNeed memory_need(const RunContext& context, const TrainingData& data) {
  const Config& config = data.model.config;
  const double row_bytes = float_bytes(config.model.dim);
  const double table = data.model.types.nodes() * row_bytes;
  const double words = data.model.vocabulary.size() * row_bytes;
  MemoryNeed need{.data = data_bytes(data)};
  if (config.uses_skip_gram()) {
    add_skip_gram_steps(context, data.model, need);
  } else {
    add_adam_steps(context, data, need);
  }
  add_other_stages(context, data, need);
  need.result = table + 2 * words;
  // The trained and the final vectors, and a copy of the first; propagation writes to one table more.
  int finish_tables = config.finish.rounds > 0 ? 3 : 2;
  if (config.finish.textless_rounds > 0) finish_tables = 4;
  need.finish = words + table * finish_tables;
  if (config.ranking.weights == RankingWeights::fitted) {
    // Measured: the queries' features, and the proxy model's own tables. Both stop growing with the network.
    const double nodes = data.model.types.nodes();
    need.finish = std::max(need.finish, words + 2 * table + 8e3 * std::min(nodes, 27e3) +
                                            4 * row_bytes * std::min(nodes, 160e3));
  }
  return need;
}

void report_memory(const RunContext& context, const TrainingData& data) {
  const Backend& backend = context.backend;
  const MemoryNeed need = memory_need(context, data);
  const double host = host_peak(backend, need);
  if (context.job != nullptr) {
    context.reporter.note(
        fmt::format("Each of the {} ranks needs about {} for its parameters and {} for a batch. The first "
                    "also holds the nodes' names and texts, and keeps up to {} in files beside the model",
                    context.job->ranks, megabytes(need.parameters), megabytes(need.batch),
                    megabytes(2 * need.data + need.finish)));
  } else if (backend.is_host()) {
    context.reporter.note(
        fmt::format("Training needs about {} of memory: {} for the program and data, {} for the parameters, "
                    "{} for a batch",
                    megabytes(host), megabytes(need.data), megabytes(host_vectors(backend, need)),
                    megabytes(need.batch)));
  } else {
    context.reporter.note(fmt::format(
        "Training needs about {} of GPU memory ({} for the parameters, {} for a batch), and {} "
        "of host memory",
        megabytes(need.backend_peak()), megabytes(need.parameters), megabytes(need.batch), megabytes(host)));
  }
  const double steps = need.batch + (backend.is_host() ? host_vectors(backend, need) : need.parameters);
  if (need.other_stage > steps)
    context.reporter.note(fmt::format("  the peak is in the stage of {}, which takes {}",
                                      need.other_stage_name, megabytes(need.other_stage)));
  try {
    check_need(context, need);
  } catch (const InputError& error) {
    context.reporter.warn(error.what());
  }
}

void check_memory(const RunContext& context, const TrainingData& data) {
  check_need(context, memory_need(context, data));
}

void check_memory(const Backend& backend, const MemoryNeed& need, double host_bytes) {
  const auto free = static_cast<double>(backend.free_bytes());
  if (need.parameters + need.batch > free) {
    throw InputError(fmt::format(
        "training needs {:.0f} MB for the parameters and {:.0f} MB for a batch, and {} has {:.0f} MB free; "
        "lower {}{}",
        need.parameters / kMegabyte, need.batch / kMegabyte, backend.description(), free / kMegabyte,
        need.parameters > free ? "model.dim" : "train.walks_per_step, text.max_tokens or model.dim",
        backend.is_host() ? "" : ", or use --device cpu"));
  }
  if (!backend.is_host() && need.other_stage > free) {
    throw InputError(fmt::format(
        "training needs {:.0f} MB for {}, and {} has {:.0f} MB free; use --device cpu",
        need.other_stage / kMegabyte, need.other_stage_name, backend.description(), free / kMegabyte));
  }
  const double all = host_peak(backend, need);
  if (all <= host_bytes) return;
  throw InputError(
      fmt::format("training and its finish need {:.0f} MB of the host's memory, and this process may have "
                  "{:.0f} MB; lower model.dim, or keep less of the data",
                  all / kMegabyte, host_bytes / kMegabyte));
}

}  // namespace carl
