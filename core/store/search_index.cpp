#include "core/store/search_index.h"

#include "core/store/ranking_files.h"
#include "sampler/hubs.h"

namespace carl {

SearchIndex::SearchIndex(const Model& model, int threads, MappedFiles files)
    : model_(&model),
      stored_(std::move(files)),
      known_(model, stored_),
      arcs_(stored_.add("arcs", [&model] { return Arcs(model); })),
      histories_(stored_.add("histories", [&model] { return Checked(node_histories(model)); })),
      hubs_(stored_.add("hubs",
                        [&model] { return Checked(find_hub_types(Graph(model.types, model.relations))); })) {
  for (TypeId type = 0; type < model.types.size(); ++type) {
    const std::string& name = model.types.name(type);
    const NodeSet& nodes = model.nodes[type];
    documents_.push_back(model.is_document(type));
    names_.push_back(stored_.add(name + ".names", [&nodes] { return NameIndex(nodes); }));
    compact_vectors_.push_back(stored_.add(name + ".vectors", [&model, type, threads] {
      return CompactVectors(model.vectors, model.types.first(type), model.types.count(type), threads);
    }));
    compact_sentences_.push_back(stored_.add(name + ".sentences", [&nodes, threads] {
      return CompactVectors(nodes.sentence_vectors, 0, nodes.sentence_vectors.rows(), threads);
    }));
    if (model.has_text(type)) add_keywords(type);
  }
}

void SearchIndex::add_keywords(TypeId type) {
  const std::string& name = model_->types.name(type);
  const auto weigh = [model = model_, type] {
    return Keywords::Weights(model->indexes[type], model->types.count(type));
  };
  const Lazy<Keywords::Weights> weights = stored_.add(name + ".keywords", weigh);
  const auto join = [this, type, weights] {
    return Keywords(*weights, postings_of(*model_, type, stored_.files()));
  };
  keywords_.emplace(type, Lazy<Keywords>(join));
}

std::optional<NodeId> SearchIndex::find(TypeId type, std::string_view id) const {
  const Row row = known_.find(type, id);
  return row == kNoRow ? std::nullopt : std::optional(model_->types.node(type, row));
}

bool SearchIndex::is_hub(TypeId type) const {
  return model_->is_hub(type) || std::ranges::count(hubs_->all(), type) > 0;
}

}  // namespace carl
