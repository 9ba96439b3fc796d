#include "core/new_nodes/new_content.h"

#include <fmt/format.h>

#include "core/model/node_content.h"
#include "kernels/error.h"

namespace carl {
namespace {

void add_features(const Model& model, const Network& fresh, const FeatureFiles& files, Reporter& reporter,
                  Content& content) {
  for (const auto& [name, path] : files) {
    const auto scaling = std::ranges::find(model.features, model.types.find(name), &FeatureScaling::type);
    if (scaling == model.features.end())
      throw InputError(fmt::format("{}: the model was trained without features of {}", path.string(), name));
    const TypeId type = fresh.types.find(name);
    Features features;
    try {
      features = read_features(path, fresh.types, type, fresh.nodes[type], reporter);
    } catch (const NoFeatures& error) {
      if (fresh.nodes[type].described > 0) throw;
      reporter.warn(error.what());  // such nodes can do without: they have edges
      continue;
    }
    if (features.values.cols != std::ssize(scaling->shift)) {
      throw InputError(fmt::format("{} has {} columns, and the model was trained with {}", path.string(),
                                   features.values.cols, scaling->shift.size()));
    }
    apply_scaling(*scaling, features.values);
    content.features[scaling - model.features.begin()] = std::move(features);
  }
}

void warn_of_missing_features(const Model& model, const Network& fresh, const Content& content,
                              Reporter& reporter) {
  for (TypeId type = 0; type < fresh.types.size(); ++type) {
    const std::string& name = fresh.types.name(type);
    const auto scaling = std::ranges::find(model.features, model.types.find(name), &FeatureScaling::type);
    if (scaling == model.features.end()) continue;
    const auto rows = std::span(content.features[scaling - model.features.begin()].row_of_node)
                          .subspan(fresh.types.first(type), fresh.nodes[type].described);
    if (const Index missing = std::ranges::count(rows, -1); missing > 0) {
      reporter.warn(
          fmt::format("the model was trained with features of {0}, and {1} new nodes have none; give them "
                      "with --features {0}=FILE.npy",
                      name, missing));
    }
  }
}

}  // namespace

Content new_content(const Model& model, const TokenLists& texts) {
  Content content = text_content(model, texts);
  content.features.assign(model.features.size(), Features{{}, std::vector<std::int32_t>(texts.size(), -1)});
  return content;
}

Content new_content(const Model& model, const Network& fresh, const TokenLists& texts,
                    const FeatureFiles& files, Reporter& reporter) {
  if (const std::size_t all = fresh.corpus.texts.values.size(); all > texts.values.size()) {
    reporter.note(fmt::format("  {} of {} tokens are not used: the model does not know their words",
                              all - texts.values.size(), all));
  }
  Content content = new_content(model, texts);
  add_features(model, fresh, files, reporter, content);
  warn_of_missing_features(model, fresh, content, reporter);
  return content;
}

}  // namespace carl
