#include "core/train/choices.h"

#include <cmath>

#include "core/model/ages.h"

namespace carl {

namespace {

using Values = std::vector<std::string>;

Values only_if(bool applies, Values values) {
  return applies ? std::move(values) : Values();
}

constexpr Index kSparse = 8;      // edges for each node
constexpr Index kVerySparse = 3;  // so few that a node's own edges say little of it

bool is_sparser_than(Index edges_per_node, const Model& model) {
  Index edges = 0;
  for (const Relation& relation : model.relations) edges += std::ssize(relation.edges);
  return edges < edges_per_node * model.types.nodes();
}

std::vector<OpenChoice> choices_of_training(const Model& model) {
  using enum OpenChoice::Method;
  const OpenChoice correction{"model.correction", trial, "1"};
  const OpenChoice encoder{"text.encoder", trial, "bag", only_if(!model.text_types.empty(), {"gru+bag"})};
  if (model.has_any_content()) {
    return {{"train.momentum", trial, "0.9"},
            correction,
            {"model.temperature", trial, "0.08", {"0.14"}},
            {"walks.window", trial, "7", {"1"}},
            encoder};
  }
  // Short runs flatter a high temperature and a wide window, which a dense network has no use for in the end.
  const bool sparse = is_sparser_than(kSparse, model);
  const OpenChoice wide_window{"walks.window", trial, "3", {"1"}};
  const OpenChoice narrow_window{"walks.window", trial, "1", only_if(sparse, {"3"})};
  return {{"train.momentum", trial, "0"},
          correction,
          {"model.temperature", trial, "0.13", only_if(sparse, {"0.2"})},
          is_sparser_than(kVerySparse, model) ? wide_window : narrow_window,
          encoder};
}

std::vector<OpenChoice> choices_of_the_best(const Model& model) {
  using enum OpenChoice::Method;
  const bool has_text = !model.text_types.empty();
  const bool has_times = !std::isnan(Ages(model.relations).present());
  const bool by_degree =
      !has_times && !model.has_any_content() && model.types.size() - std::ssize(model.hubs) > 1;
  return {{"finish.text_blend", best, has_text ? "0.4" : "0", only_if(has_text, {"0.1", "0.7"})},
          // With no times, an activity prior would only favour nodes with many edges.
          {"finish.activity", best, has_times ? "0.5" : "0", only_if(has_times, {"0.25", "0.6"})},
          {"finish.popularity", best, by_degree ? "0.3" : "0", only_if(by_degree, {"0", "0.6"})}};
}

std::vector<OpenChoice> choices_of_smoothing(const Model& model) {
  using enum OpenChoice::Method;
  const bool has_hubs = !model.hubs.empty();
  if (model.has_any_content()) {
    return {{"finish.broaden", smoothing, "0"},
            {"finish.rounds", smoothing, "0", {"1"}},
            {"finish.hub_pull", smoothing, "0", only_if(has_hubs, {"0.3", "1"})},
            {"finish.textless_rounds", smoothing, "0", {"1", "2"}, 0.1}};
  }
  // Here only the spectral embedding and the hubs tell a node's field, so they may cost more.
  const double loss_to_broaden = is_sparser_than(kVerySparse, model) ? 0.08 : OpenChoice::kAffordableLoss;
  return {{"finish.broaden", smoothing, "0", {"1", "3.5"}, loss_to_broaden},
          {"finish.rounds", smoothing, "0"},
          {"finish.textless_rounds", smoothing, "0", {"1", "3", "6"}},
          {"finish.hub_pull", smoothing, "0", only_if(has_hubs, {"0.2", "1"}), 0.15}};
}

}  // namespace

std::vector<OpenChoice> open_choices(const Model& model) {
  std::vector<OpenChoice> open;
  for (const auto choices_of : {choices_of_training, choices_of_the_best, choices_of_smoothing}) {
    for (OpenChoice& choice : choices_of(model)) {
      if (model.config.undecided.contains(choice.key)) open.push_back(std::move(choice));
    }
  }
  return open;
}

}  // namespace carl
