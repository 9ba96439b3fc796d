#include "core/train/memory_need.h"

#include <fmt/format.h>

#include <cmath>

#include "core/run/ranks.h"
#include "kernels/error.h"
#include "kernels/host_memory.h"

namespace carl {
namespace {

/// Arrays of one row a node that a step holds: vectors, gradients, and the encoder's output and scratch.
constexpr double kRowArrays = 8;
/// For each entry that an operation sorts: keys, values and their copies, and the entry in an upload.
constexpr double kSortBytes = 64;
/// Buffers grow with some room to spare.
constexpr double kSlack = 1.125;
/// Entries of a batch are counted in 32 bits.
constexpr Index kMaxEntries = Index{1} << 29;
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
    // Its files and their weights; and its vectors in the model, as features, and in the rehearsal.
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

template <class T>
Index longest(const FixedLists<T>& lists) {
  Index most = 0;
  for (Index i = 0; i < lists.size(); ++i) most = std::max(most, std::ssize(lists[i]));
  return most;
}

MemoryNeed device_need(const Backend& backend, const TrainingData& data) {
  const Model& model = data.model;
  const Config& config = model.config;
  const Index dim = config.model.dim;
  const Index nodes = model.types.nodes();
  const double row_bytes = sizeof(float) * static_cast<double>(dim);
  if (config.uses_skip_gram()) return {2 * nodes * row_bytes, 0};

  const bool softmax = config.model.loss == Loss::softmax;
  const Index places = *config.train.walks_per_step * config.walks.length;
  const Index pairs = places * 2 * std::min(config.walks.window, config.walks.length);
  const Index negatives = softmax ? 0 : pairs * config.negatives.count;
  const Index rows = std::min(nodes, places + negatives);
  Index with_content = 0;
  for (NodeId node{}; node < nodes; ++node) with_content += data.content.has(node) ? 1 : 0;
  const Index pooled = config.negatives.pool > 0 ? config.negatives.pool * model.types.size() : negatives;
  const Index texts = std::min(with_content, places + std::min(negatives, pooled));

  const Index length = longest(data.content.sequences);
  const Index tokens = std::min(texts * length, std::ssize(data.content.sequences.values));
  const Index bag_entries =
      std::min(texts * longest(data.content.bags), std::ssize(data.content.bags.values));
  const Index entries = std::max(pairs, 3 * negatives) + tokens + bag_entries;
  if (entries > kMaxEntries)
    throw InputError("a batch would be too large; lower train.walks_per_step, walks.length or walks.window");
  const Index words = std::min(model.vocabulary.size(), tokens + bag_entries);

  MemoryNeed need{3 * nodes * row_bytes + (config.words.train ? 3 : 1) * model.vocabulary.size() * row_bytes,
                  (kRowArrays * rows + 2 * words) * row_bytes + kSortBytes * entries};
  for (const FeatureScaling& features : model.features) {
    need.parameters += 4 * std::ssize(features.shift) * row_bytes;
    need.batch +=
        static_cast<double>(StreamSettings::kMaxSlots) * sizeof(float) * texts * std::ssize(features.shift);
  }
  if (softmax) need.batch += 2.0 * sizeof(float) * rows * rows;
  if (tokens > 0) {
    need.parameters += 4.0 * sizeof(float) * GruWeights<float>::count(dim, dim);
    need.batch += backend.gru_workspace_bytes({texts, tokens, length, words, dim, dim}, GruMode::training);
  }
  need.batch *= kSlack;
  return need;
}

/// The most that the host holds at once beside the data and a batch.
double host_vectors(const Backend& backend, const MemoryNeed& need) {
  return std::max(need.finish, need.result + (backend.is_host() ? need.parameters : 0));
}

}  // namespace

MemoryNeed memory_need(const Backend& backend, const TrainingData& data) {
  const Config& config = data.model.config;
  const double row_bytes = sizeof(float) * static_cast<double>(config.model.dim);
  const double table = data.model.types.nodes() * row_bytes;
  const double words = data.model.vocabulary.size() * row_bytes;
  MemoryNeed need = device_need(backend, data);
  need.data = data_bytes(data);
  need.result = table + 2 * words;
  // The trained and the final vectors, and a copy of the first; propagation writes to one table more.
  need.finish = words + table * (config.finish.textless_rounds > 0 ? 4 : config.finish.rounds > 0 ? 3 : 2);
  if (config.ranking.weights == RankingWeights::fitted) {
    // Measured: the questions' signals, and the rehearsal's own tables. Both stop growing with the network.
    const double nodes = data.model.types.nodes();
    need.finish = std::max(need.finish, words + 2 * table + 8e3 * std::min(nodes, 27e3) +
                                            4 * row_bytes * std::min(nodes, 160e3));
  }
  return need;
}

void report_memory(const Backend& backend, const TrainingData& data, Reporter& reporter, const Job* job) {
  const MemoryNeed need = memory_need(backend, data);
  const auto size = [](double bytes) { return fmt::format("{:.0f} MB", std::ceil(bytes / kMegabyte)); };
  const double vectors = host_vectors(backend, need);
  if (job != nullptr) {
    reporter.note(
        fmt::format("Each of the {} ranks needs about {} for its parameters and {} for a batch. The first "
                    "also holds the nodes' names and texts, and keeps up to {} in files beside the model",
                    job->ranks.size(), size(need.parameters / job->ranks.size()), size(need.batch),
                    size(2 * need.data + need.finish)));
  } else if (backend.is_host()) {
    reporter.note(fmt::format(
        "Training needs about {} of memory: {} for the program and data, {} for the parameters, "
        "{} for a batch",
        size(need.data + vectors + need.batch), size(need.data), size(vectors), size(need.batch)));
  } else {
    reporter.note(
        fmt::format("Training needs about {} of GPU memory ({} for the parameters, {} for a batch), and {} "
                    "of host memory",
                    size(need.parameters + need.batch), size(need.parameters), size(need.batch),
                    size(need.data + vectors)));
  }
  try {
    check_memory(backend, data, job);
  } catch (const InputError& error) {
    reporter.warn(error.what());
  }
}

void check_memory(const Backend& backend, const TrainingData& data, const Job* job) {
  if (job != nullptr) {
    // The leader's other arrays are in files, and the ranks of a machine share its memory but not its GPUs.
    const MemoryNeed whole = device_need(backend, data);
    const double sharing = backend.is_host() ? job->ranks.neighbours() : 1;
    return check_memory(backend, {sharing * whole.parameters / job->ranks.size(), sharing * whole.batch},
                        static_cast<double>(host_free_bytes()));
  }
  // What the process holds already is part of the need.
  const std::size_t held = 1024 * number_in("/proc/self/status", "RssAnon:").value_or(0);
  check_memory(backend, memory_need(backend, data), static_cast<double>(held + host_free_bytes()));
}

void check_memory(const Backend& backend, const MemoryNeed& need, double host_bytes) {
  if (const auto free = static_cast<double>(backend.free_bytes()); need.parameters + need.batch > free) {
    throw InputError(fmt::format(
        "training needs {:.0f} MB for the parameters and {:.0f} MB for a batch, and {} has {:.0f} MB free; "
        "lower {}{}",
        need.parameters / kMegabyte, need.batch / kMegabyte, backend.description(), free / kMegabyte,
        need.parameters > free ? "model.dim" : "train.walks_per_step, text.max_tokens or model.dim",
        backend.is_host() ? "" : ", or use --device cpu"));
  }
  const double all = need.data + host_vectors(backend, need) + (backend.is_host() ? need.batch : 0);
  if (all <= host_bytes) return;
  throw InputError(
      fmt::format("training and its finish need {:.0f} MB of the host's memory, and this process may have "
                  "{:.0f} MB; lower model.dim, or keep less of the data",
                  all / kMegabyte, host_bytes / kMegabyte));
}

}  // namespace carl
