#include "core/ranking/feature_schema.h"

#include <fmt/format.h>

#include <ranges>
#include "core/model/vector_math.h"

namespace carl {
namespace {

constexpr int kLongestPath = 4;
constexpr std::size_t kMostArcs = 12;

Index steps_within_types(const Arcs& arcs, const Path& path) {
  return std::ranges::count_if(path, [&](ArcId arc) { return arcs[arc].from == arcs[arc].to; });
}

class PathFinder {
 public:
  PathFinder(const Model& model, const Arcs& arcs, TypeId to) : model_(model), arcs_(arcs) {
    leads_there_.assign(kLongestPath + 1, std::vector<bool>(model.types.size()));
    leads_there_[0][to] = true;
    for (int steps = 1; steps <= kLongestPath; ++steps) {
      for (TypeId type = 0; type < model.types.size(); ++type) {
        leads_there_[steps][type] =
            std::ranges::any_of(arcs.leaving(type), [&](ArcId arc) { return may_take(arc, steps); });
      }
    }
  }

  /// The shortest paths of at least so many steps, and those that are up to two steps longer. Of equally long
  /// ones, those with fewer steps within one type come first.
  [[nodiscard]] std::vector<Path> from(TypeId type, int fewest) const {
    constexpr std::size_t kEnough = 6;
    constexpr std::size_t kMostPaths = 10;
    std::vector<Path> paths;
    for (int steps = fewest; steps <= kLongestPath && paths.size() < kEnough; ++steps) {
      if (!paths.empty() && steps > std::ssize(paths.front()) + 2) break;
      std::vector<Path> found;
      Path path;
      if (leads_there_[steps][type]) extend(path, type, steps, found);
      std::ranges::stable_sort(found, {}, [&](const Path& each) { return steps_within_types(arcs_, each); });
      paths.insert(paths.end(), found.begin(), found.end());
    }
    paths.resize(std::min(paths.size(), kMostPaths));
    return paths;
  }

 private:
  /// A hub spreads its mass over everything, so only the last step may leave one.
  [[nodiscard]] bool may_take(ArcId id, int steps_left) const {
    const Arc& arc = arcs_[id];
    return !arc.links.values.empty() && leads_there_[steps_left - 1][arc.to] &&
           (steps_left <= 2 || std::ranges::count(model_.hubs, arc.to) == 0);
  }

  void extend(Path& path, TypeId at, int steps_left, std::vector<Path>& found) const {
    constexpr std::size_t kMostFound = 256;
    if (steps_left == 0) {
      // A path that both changes type and takes several steps within one says little.
      const Index within = steps_within_types(arcs_, path);
      if (within < 2 || (within == 2 && path.size() == 2)) found.push_back(path);
      return;
    }
    for (const ArcId arc : arcs_.leaving(at)) {
      if (found.size() == kMostFound || !may_take(arc, steps_left)) continue;
      path.push_back(arc);
      extend(path, arcs_[arc].to, steps_left - 1, found);
      path.pop_back();
    }
  }

  const Model& model_;
  const Arcs& arcs_;
  std::vector<std::vector<bool>> leads_there_;  ///< by steps and type
};

/// Whether the arc leads back along edges such as citations.
bool is_credit(const Model& model, const Arcs& arcs, ArcId arc) {
  return is_reversed(arc) && (arcs[arc].to == arcs[arc].from || arcs[arc].from == model.outside);
}

/// How much a path says before any fit, from 0 to 1. One that goes out and comes back the same way finds
/// peers. Other long ones, and those through a hub, say less.
float trust_in(const Model& model, const Arcs& arcs, const Path& path, std::size_t fewest) {
  if (path.size() > 1 && std::ranges::count(model.hubs, arcs[path.back()].from) > 0) return 0.1F;
  const bool returns = std::ranges::equal(path, std::views::reverse(path), {}, inverse_of);
  if (path.size() == fewest) return 1;
  // To pass through an outside work is like passing through a cited paper.
  const Index within =
      steps_within_types(arcs, path) + 2 * std::ranges::count_if(path, [&](ArcId arc) {
                                         return arc != path.front() && arcs[arc].from == model.outside;
                                       });
  if (fewest > 0 && returns && (within == 0 || within == std::ssize(path))) return 1;
  return within < 2 ? 0.4F : 0;
}

ListTraits traits_of(const Model& model, const Arcs& arcs, const FeatureSchema& schema) {
  const ListKind& kind = schema.kind;
  const bool has_text = model.has_text(schema.documents);
  const auto has_credit = [&](ArcId arc) { return is_credit(model, arcs, arc) && arcs[arc].most_links > 0; };
  return {.of_node = kind.form == Form::node,
          .of_documents = kind.to == schema.documents,
          .keeps_period = kind.form == Form::node && kind.from == kind.to && model.is_document(kind.to),
          .rests_on_words = has_text && std::ranges::none_of(arcs.leaving(schema.documents), has_credit),
          .titles_only = has_text && model.nodes[schema.documents].texts.empty()};
}

void name_features(const Model& model, const Arcs& arcs, FeatureSchema& schema) {
  const auto add = [&](std::string name, float weight) {
    schema.features.push_back(std::move(name));
    schema.built_in.push_back(weight);
  };
  const auto add_paths = [&](std::string_view source, const std::vector<Path>& paths,
                             const std::array<const char*, kChannels>& channels, const Mass& weights) {
    for (const Path& path : paths) {
      std::string name(source);
      for (const ArcId arc : path) name += " > " + arc_name(model, arc);
      const bool ends_otherwise = schema.kind.arc && !path.empty() && path.back() != schema.kind.arc;
      const float trust = ends_otherwise ? 0 : trust_in(model, arcs, path, paths.front().size());
      for (int c = 0; c < kChannels; ++c) add(fmt::format("{}, {}", name, channels[c]), trust * weights[c]);
    }
  };
  const ListTraits traits = traits_of(model, arcs, schema);
  for (const Feature& feature : schema.fixed) add(feature.name, feature.prior(traits));
  for (const ArcId arc : schema.own_arcs) {
    add(fmt::format("links, {}, all", arc_name(model, arc)), inverse_of(arc) == schema.kind.arc ? 1 : 0);
    add(fmt::format("links, {}, recent", arc_name(model, arc)), is_credit(model, arcs, arc) ? 0.2F : 0);
    add(fmt::format("links, {}, latest", arc_name(model, arc)), 0);
  }
  schema.first_path = std::ssize(schema.features);
  add_paths("documents", schema.document_paths, {"by meaning", "by words", "recent", "latest"},
            Mass{} + (traits.of_node ? 0.015F : 0.05F));
  add_paths("query", schema.query_paths, {"all", "split", arcs.has_times() ? "recent" : "nearest", "latest"},
            Mass{0.025F, 0.08F, 0.08F, 0.12F});
}

}  // namespace

const Scorer* nearest_scorer(const Scorers& scorers, ListKind kind) {
  std::vector<Form> forms{kind.form};
  if (kind.form == Form::node && kind.from != kind.to) forms.push_back(Form::record);
  // What a text cites is not what is like a paper, so a node's list of its own type has no substitute.
  if (kind.form != Form::node || kind.from != kind.to) forms.insert(forms.end(), {Form::text, Form::words});
  for (const Form form : forms) {
    kind.form = form;
    if (const auto found = scorers.find(kind); found != scorers.end()) return &found->second;
  }
  return nullptr;
}

TypeId document_type(const Model& model, TypeId type) {
  if (model.has_text(type)) return type;
  for (const Relation& relation : model.relations) {
    if (relation.from != type && relation.to != type) continue;
    const TypeId other = relation.from == type ? relation.to : relation.from;
    if (model.has_text(other) && !relation.edges.empty()) return other;
  }
  return type;
}

FeatureSchema::FeatureSchema(const Model& model, const Arcs& arcs, ListKind list)
    : kind(list),
      documents(document_type(model, list.from)),
      fixed(fixed_features(!model.nodes[list.from].sentence_vectors.empty())) {
  const PathFinder finder(model, arcs, kind.to);
  document_paths = finder.from(documents, 0);
  if (kind.form == Form::record || kind.form == Form::node) query_paths = finder.from(kind.from, 1);
  for (const ArcId arc : arcs.leaving(kind.to)) {
    if (arcs[arc].links.values.empty()) continue;
    if (own_arcs.size() < kMostArcs) own_arcs.push_back(arc);
    if (!to_documents && kind.to != documents && arcs[arc].to == documents) to_documents = arc;
  }
  name_features(model, arcs, *this);

  const Scorer* scorer = nearest_scorer(model.scorers, kind);
  use(scorer != nullptr ? *scorer : Scorer{{}, HostMatrix::zeros(1, 1)});
}

void FeatureSchema::use(const Scorer& scorer) {
  output = scorer.output;
  rank = scorer.rank;
  weights = HostMatrix::zeros(std::ssize(features) + 1, 1 + std::ssize(output));
  const auto copy = [&](Index ours, Index theirs) {
    for (Index unit = 0; unit < weights.cols; ++unit)
      weights.row(ours)[unit] = scorer.weights.row(unit)[theirs];
  };
  for (Index i = 0; i < std::ssize(features); ++i) {
    const auto found = std::ranges::find(scorer.features, features[i]);
    if (found != scorer.features.end()) {
      copy(i, found - scorer.features.begin());
    } else {
      weights.row(i)[0] = built_in[i];
    }
  }
  copy(std::ssize(features), std::ssize(scorer.features));
}

std::vector<float> FeatureSchema::scores(const HostMatrix& rows) const {
  std::vector<float> all(rows.rows);
  std::vector<float> units(weights.cols);
  for (Index row = 0; row < rows.rows; ++row) {
    std::ranges::copy(weights.row(rows.cols), units.begin());
    add_weighted_rows(units, rows.row(row), weights.values);
    all[row] = units[0];
    for (std::size_t unit = 0; unit < output.size(); ++unit)
      all[row] += output[unit] * std::max(units[1 + unit], 0.0F);
  }
  return all;
}

}  // namespace carl
