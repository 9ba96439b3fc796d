// A synthetic model with planted subjects, made without training.
#pragma once

#include <fmt/format.h>

#include <cmath>

#include "core/model/model.h"
#include "test/support/types.h"

namespace carl::test {

inline constexpr int kSubjects = 4;
inline const std::vector<std::string> kPlantedPhrases{"black holes", "Yang-Mills theory", "théorie quantique",
                                                      "mirror symmetry"};

/// Row r of every type has the subject r % kSubjects, and there is half an author a paper. Two things in a
/// vector are larger than its subject: its type, and an activity prior along (1, 1, ...) that differs from
/// node to node.
inline Model planted_model(int papers) {
  constexpr Index kDim = 16;
  Model model;
  model.config = load_config({"", "deepwalk", {"model.dim=16", "finish.activity=0.5"}});
  model.types.add("author", papers / 2);
  model.types.add("paper", papers);
  model.types.add("venue", kSubjects);
  model.hubs = {kVenue};
  model.nodes.resize(3);
  model.relations = {{"writes", kAuthor, kPaper, {}}, {"appears_in", kPaper, kVenue, {}}};
  model.vectors = HostMatrix::zeros(model.types.nodes(), kDim);
  Random random({7});
  for (NodeId node{}; node < model.types.nodes(); ++node) {
    const TypeId type = model.types.type_of(node);
    const int row = model.types.row_of(node);
    const float prior = 2 * random.uniform();
    for (float& value : model.vectors.own().row(node)) value = prior + 0.8F * (random.uniform() - 0.5F);
    model.vectors.own().row(node)[row % kSubjects] += 2;
    model.vectors.own().row(node)[kSubjects + type] += 4;
    const std::string id = fmt::format("{} {}", model.types.name(type), row);
    if (type != kPaper) {
      model.nodes[type].add(id, "", kNoTime);
      continue;
    }
    const float year = 1990 + std::floor(10.0F * row / papers);
    model.nodes[type].add(id, fmt::format("Case {}: on the {}", row, kPlantedPhrases[row % kSubjects]), year);
    model.relations[0].edges.push_back(edge_of(row % (papers / 2), row, 1, year));
    model.relations[1].edges.push_back(edge_of(row, row % kSubjects, 1, year));
  }
  model.trained = model.vectors;
  model.type_means = HostMatrix::zeros(3, kDim);
  return model;
}

}  // namespace carl::test
