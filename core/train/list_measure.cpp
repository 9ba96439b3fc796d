#include "core/train/list_measure.h"

#include <cmath>
#include <numeric>

#include "core/model/streams.h"

namespace carl {

double mean_of(std::span<const double> scores) {
  return std::accumulate(scores.begin(), scores.end(), 0.0) / std::max<std::size_t>(scores.size(), 1);
}

Gain::Gain(const ListScores& before, const ListScores& after) {
  std::vector<double> levels(before.size());
  for (std::size_t list = 0; list < before.size(); ++list)
    levels[list] = (mean_of(before[list]) + mean_of(after[list])) / 2;
  const double usual = mean_of(levels);
  if (usual == 0) return;
  double variance = 0;
  for (std::size_t list = 0; list < before.size(); ++list) {
    const double difference = mean_of(after[list]) - mean_of(before[list]);
    double squares = 0;
    for (std::size_t i = 0; i < before[list].size(); ++i)
      squares += std::pow(after[list][i] - before[list][i] - difference, 2);
    // Over its own level alone, a list that little predicts would decide by its noise.
    const double weight = 2 / ((levels[list] + usual) * before.size());
    mean += weight * difference;
    variance += squares * std::pow(weight / std::max<std::size_t>(before[list].size(), 1), 2);
  }
  error = std::sqrt(variance);
}

ListMeasure::ListMeasure(const RunContext& context, const Model& model, const Network& validation)
    : context_(context), model_(&model) {
  const Index most = model.text_types.empty() ? 1500 : 800;  // with text there are more lists
  constexpr Index kFewest = 100;
  Searcher searcher(context, model);
  QuerySettings settings{.fewest = kFewest, .key = stream_key(model.config, Draws::ranking)};
  for (const Form form : {Form::text, Form::node}) settings.most[static_cast<int>(form)] = most;
  sets_ = judged_queries(searcher, validation, settings);
  for (QuerySet& set : sets_) {
    std::erase_if(set.lists,
                  [&](const Judgements& list) { return model.is_hub(list.type) || model.is_hub(set.type); });
    for (const Judgements& list : set.lists) masks_.push_back(candidate_masks(searcher, set, list));
  }
  std::erase_if(sets_, [](const QuerySet& set) { return set.lists.empty(); });
}

ListScores ListMeasure::scores() {
  Searcher searcher(context_, *model_);
  ListScores all;
  for (QuerySet& set : sets_) {
    if (set.form == Form::text) set.queries = searcher.queries().of_records(set.records);
    for (Query& query : set.queries) {
      Seed& seed = query.seeds.front();
      if (set.form == Form::node)
        std::ranges::copy(model_->vectors.row(model_->types.node(seed.type, seed.rows.front())),
                          seed.vector.begin());
    }
    for (const Judgements& list : set.lists) {
      const std::vector<CandidateMask>& masks = masks_[all.size()];
      std::vector<double>& scores = all.emplace_back(set.queries.size(), NAN);
      searcher.ranker().scan(set.queries, list.type, [&](Index i, const ScannedCosines& cosines) {
        if (!list.rows[i].empty())
          scores[i] = ndcg(cosines.top(kListLength, TopK::kAnyScore, std::cref(masks[i])), list.rows[i]);
      });
      std::erase_if(scores, [](double score) { return std::isnan(score); });
    }
  }
  return all;
}

}  // namespace carl
