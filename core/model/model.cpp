#include "core/model/model.h"

#include <numeric>

namespace carl {

std::vector<TextIndex> index_words(const Model& model, const Corpus& corpus, int threads) {
  std::vector<TextIndex> indexes(model.types.size());
  for (const TypeId type : model.text_types) {
    std::vector<NodeId> nodes(model.types.count(type));
    std::iota(nodes.begin(), nodes.end(), model.types.first(type));
    indexes[type] = {WordIndex::of(model.nodes[type].names, threads), WordIndex::of(corpus, nodes, threads)};
  }
  return indexes;
}

}  // namespace carl
