#include "core/model/node_content.h"

#include <fmt/format.h>

#include <cmath>

#include "core/io/npy.h"
#include "core/model/vector_math.h"
#include "core/text/strings.h"
#include "kernels/error.h"

namespace carl {

Features read_features(const std::filesystem::path& path, const NodeTypes& types, TypeId type,
                       const NodeSet& nodes, Reporter& reporter) {
  const NamedVectors file = read_named_vectors(path);
  const auto row_of_id = places_of<Index>(file.ids);

  // Only the rows of our own nodes are kept, so that nothing of a later paper reaches training.
  Features features{HostMatrix::zeros(0, file.vectors.cols), std::vector<std::int32_t>(types.nodes(), -1)};
  for (Row row{}; row < (nodes.described > 0 ? nodes.described : types.count(type)); ++row) {
    const auto found = row_of_id.find(nodes.ids[row]);
    if (found == row_of_id.end()) continue;
    features.row_of_node[types.node(type, row)] = static_cast<std::int32_t>(features.values.rows);
    features.values.add_row(file.vectors.row(found->second));
  }
  if (features.values.empty()) {
    throw NoFeatures(
        fmt::format("{} has no features for any {} of the data; the ids beside it must be the data's ids",
                    path.string(), types.name(type)));
  }
  reporter.note(fmt::format("Features of {}: {} for {}; {} no node", types.name(type),
                            counted(features.values.cols, "column"), counted(features.values.rows, "node"),
                            counted(file.vectors.rows - features.values.rows, "row of the file matches",
                                    "rows of the file match")));
  return features;
}

Features sentence_features(const NodeTypes& types, const std::function<const HostMatrix&(TypeId)>& vectors) {
  Features features{{}, std::vector<std::int32_t>(types.nodes(), -1)};
  for (TypeId type = 0; type < types.size(); ++type) {
    const HostMatrix& own = vectors(type);
    for (Row row{}; row < own.rows; ++row) {
      if (inverse_length(own.row(row)) == 0) continue;
      features.row_of_node[types.node(type, row)] = static_cast<std::int32_t>(features.values.rows);
      features.values.add_row(own.row(row));
    }
  }
  return features;
}

FeatureScaling fit_scaling(TypeId type, const HostMatrix& features) {
  std::vector<double> means(features.cols);
  std::vector<double> variances(features.cols);
  for (Index row = 0; row < features.rows; ++row) {  // Welford's update: exactly zero for a constant column
    for (Index col = 0; col < features.cols; ++col) {
      const double offset = features.row(row)[col] - means[col];
      means[col] += offset / (row + 1);
      variances[col] += offset * (features.row(row)[col] - means[col]) / features.rows;
    }
  }
  FeatureScaling scaling{type, {means.begin(), means.end()}, {}, features.rows};
  for (const double variance : variances) {
    scaling.scale.push_back(variance > 1e-30 ? static_cast<float>(1 / std::sqrt(variance * features.cols))
                                             : 0);
  }
  return scaling;
}

void apply_scaling(const FeatureScaling& scaling, HostMatrix& features) {
  for (Index row = 0; row < features.rows; ++row) {
    const std::span<float> values = features.row(row);
    for (Index col = 0; col < features.cols; ++col)
      values[col] = (values[col] - scaling.shift[col]) * scaling.scale[col];
  }
}

Content text_content(const Model& model, const TokenLists& texts, int threads) {
  const Config::Text& text = model.config.text;
  return {cut(texts, text.gru() ? text.max_tokens : 0),
          make_bags(texts, model.vocabulary, text.bag() ? text.bag_tokens : 0, threads),
          {}};
}

}  // namespace carl
