#include "core/store/upgrade.h"

#include <cmath>

#include "core/config/keys.h"
#include "core/io/text_file.h"
#include "core/model/ages.h"
#include "core/store/ranking_files.h"

namespace carl {
namespace {

/// Before format 3 a model kept no texts, so its names stand in for them. It takes built-in weights where its
/// preset now ranks with any.
void rank_by_names(Model& model) {
  model.indexes.resize(model.types.size());
  for (const TypeId type : model.text_types)
    model.indexes[type].texts = model.indexes[type].names = WordIndex::of(model.nodes[type].names, 1);
  if (config::from_preset(model.config.preset).ranking.weights != RankingWeights::none)
    model.config.ranking.weights = RankingWeights::built_in;
}

/// Nodes that were added to a model with no texts do have theirs.
bool has_first_texts(const Model& model) {
  return std::ranges::none_of(model.text_types, [&](TypeId type) {
    const NodeSet& nodes = model.nodes[type];
    return nodes.texts.empty() ||
           std::ranges::all_of(std::span(nodes.texts).first(nodes.texts.size() - nodes.added),
                               &std::string::empty);
  });
}

/// Before format 6 a scorer served every relation, and its features had other names.
void rename_entries(Json& scorer) {
  std::vector<std::string> features = scorer.at("signals");
  for (std::string& name : features) {
    for (const auto& [was, is] : {std::pair<std::string_view, std::string_view>("voters", "documents"),
                                  {"closeness of links", "hybrid score of links"}}) {
      if (name.starts_with(was)) name.replace(0, was.size(), is);
    }
  }
  scorer.update({{"features", features}, {"relation", ""}, {"rank", "learned"}});
}

/// In a network with no times, the channel "recent" of a query's path was a copy of "split", which comes just
/// before it. Its place now has the channel "nearest", which such a scorer leaves out.
void merge_copied_channels(Scorer& scorer) {
  for (std::size_t i = 1; i < scorer.features.size(); ++i) {
    if (!scorer.features[i].starts_with("query >") || !scorer.features[i].ends_with(", recent")) continue;
    for (Index unit = 0; unit < scorer.weights.rows; ++unit)
      scorer.weights.row(unit)[i - 1] += std::exchange(scorer.weights.row(unit)[i], 0);
    scorer.features[i].replace(scorer.features[i].rfind(' ') + 1, std::string::npos, "nearest");
  }
}

}  // namespace

std::vector<std::string> read_unescaped_lines(const std::filesystem::path& path) {
  std::vector<std::string> lines;
  TextFile file(path);
  file.allow_invalid_bytes();
  while (const auto line = file.next_line()) lines.emplace_back(*line);
  return lines;
}

void upgrade(int format, const std::filesystem::path& state, Model& model) {
  model.keeps_texts = has_first_texts(model);
  if (!has_word_indexes(format)) return rank_by_names(model);
  model.scorers = read_scorers(state, model, rename_entries);
  if (!std::isnan(Ages(model.relations).present())) return;
  for (auto& [kind, scorer] : model.scorers) merge_copied_channels(scorer);
}

}  // namespace carl
