#include "core/train/step_limits.h"

#include "kernels/batch_upload.h"
#include "kernels/error.h"

namespace carl {
namespace {

constexpr Index kMaxEntries = Index{1} << 29;

Index places_on_walks(const Config& config) {
  return *config.train.walks_per_step * config.walks.length;
}

/// Of a centre and a context. A walk has length - k places that are k steps before another.
Index pairs_on_walks(const Config& config) {
  const Index window = std::min(config.walks.window, config.walks.length - 1);
  return *config.train.walks_per_step * window * (2 * config.walks.length - window - 1);
}

Index triplets_on_walks(const Config& config) {
  return config.model.loss == Loss::triplet ? pairs_on_walks(config) * config.negatives.count : 0;
}

/// Each triplet has one negative, and those with content may come from pools.
Index nodes_with_content(const Config& config, const NodeTypes& types) {
  const Index negatives = triplets_on_walks(config);
  const Index pooled = config.negatives.pool > 0 ? config.negatives.pool * types.size() : negatives;
  return places_on_walks(config) + std::min(negatives, pooled);
}

}  // namespace

StepLimits::StepLimits(const Config& config, const NodeTypes& types, const Content& all_content,
                       Index vocabulary, int ranks)
    : content(all_content, nodes_with_content(config, types), vocabulary, config.model.dim) {
  const bool softmax = config.model.loss == Loss::softmax;
  const Index triplets = triplets_on_walks(config);
  const Index contexts = softmax ? pairs_on_walks(config) : 0;
  if (contexts + 3 * triplets + content.sequences.tokens + content.bag_entries > kMaxEntries)
    throw InputError("a batch would be too large; lower train.walks_per_step, walks.length or walks.window");

  rows = round_size(std::min<Index>(types.nodes(), places_on_walks(config) + triplets));
  scratch = {.dim = config.model.dim,
             .summed_entries = content.bag_entries,
             .updated_rows = config.words.train ? content.words : 0,
             .gru_tokens = content.sequences.tokens,
             .triplets = triplets,
             .softmax_queries = softmax ? rows : 0,
             .softmax_keys = softmax ? rows : 0};

  // The arrays are those of StepSampler::fill.
  other_upload_bytes =
      BatchUpload::bytes_for({rows, rows, 3 * triplets, types.size() + 1, content.nodes, rows}) +
      BatchUpload::bytes_for({rows + 1, contexts, contexts});
  if (ranks > 1) other_upload_bytes += BatchUpload::bytes_for({rows, rows, content.words, content.words});
}

}  // namespace carl
