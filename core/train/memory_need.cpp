#include "core/train/memory_need.h"

#include <fmt/format.h>

#include "kernels/error.h"

namespace carl {
namespace {

/// Arrays of one row a node that a step holds: vectors, gradients, and the encoder's output and scratch.
constexpr double kRowArrays = 8;
/// For each entry that an operation sorts: keys, values and their copies, and the entry in a parcel.
constexpr double kSortBytes = 64;
/// Buffers grow with some room to spare.
constexpr double kSlack = 1.125;
/// Entries of a batch are counted in 32 bits.
constexpr Index kMaxEntries = Index{1} << 29;

template <class T>
Index longest(const Ragged<T>& lists) {
  Index most = 0;
  for (Index i = 0; i < lists.size(); ++i) most = std::max(most, std::ssize(lists[i]));
  return most;
}

}  // namespace

MemoryNeed memory_need(const Backend& backend, const Problem& problem) {
  const Model& model = problem.model;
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
  for (NodeId node = 0; node < nodes; ++node) with_content += problem.content.has(node) ? 1 : 0;
  const Index pooled = config.negatives.pool > 0 ? config.negatives.pool * model.types.size() : negatives;
  const Index texts = std::min(with_content, places + std::min(negatives, pooled));

  const Index length = longest(problem.content.sequences);
  const Index tokens = std::min(texts * length, std::ssize(problem.content.sequences.values));
  const Index bag_entries =
      std::min(texts * longest(problem.content.bags), std::ssize(problem.content.bags.values));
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

void check_memory(const Backend& backend, const Problem& problem) {
  constexpr double kMegabyte = 1 << 20;
  const MemoryNeed need = memory_need(backend, problem);
  const auto free = static_cast<double>(backend.free_bytes());
  if (need.parameters + need.batch <= free) return;
  throw InputError(fmt::format(
      "training needs {:.0f} MB for the parameters and {:.0f} MB for a batch, and {} has {:.0f} MB free; "
      "lower {}{}",
      need.parameters / kMegabyte, need.batch / kMegabyte, backend.description(), free / kMegabyte,
      need.parameters > free ? "model.dim" : "train.walks_per_step, text.max_tokens or model.dim",
      backend.is_host() ? "" : ", or use --device cpu"));
}

}  // namespace carl
