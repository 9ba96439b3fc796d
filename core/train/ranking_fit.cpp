#include "core/train/ranking_fit.h"

#include <fmt/format.h>

#include <cmath>

#include "core/model/streams.h"
#include "core/model/vector_math.h"
#include "core/ranking/scorer_fit.h"
#include "core/run/device.h"
#include "core/train/list_measure.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

constexpr Index kFewestQueries = 100;
/// One query in so many is kept from the fit, and scores it.
constexpr Index kTestEvery = 8;
/// Fewer cannot tell that a baseline is better.
constexpr Index kFewestTests = 30;

struct TestQuery {
  std::vector<Row> candidates;
  HostMatrix features;
  std::span<const ScoredRow> relevant;
  // The nDCG of the baselines.
  double cosine = 0;
  double bm25 = 0;
  double counting = 0;
};

/// What one list of one set of queries gives. A query that does not count leaves its entry empty.
struct Gathered {
  ListKind kind;
  const Judgements* list = nullptr;
  std::vector<Example> examples;
  std::vector<TestQuery> tests;
};

/// With every relevant candidate, the best supported of the others and a sample of the rest. Empty if none is
/// relevant.
Example example_of(FeatureExtractor& extractor, const FeatureSchema& schema, std::span<const Row> candidates,
                   std::span<const ScoredRow> relevant) {
  constexpr Index kFirst = 40;
  constexpr Index kSampled = 24;
  const Index stride = std::max<Index>(divide_up(std::ssize(candidates) - kFirst, kSampled), 1);
  std::vector<Row> rows;
  Example example;
  float sum = 0;
  for (Index i = 0; i < std::ssize(candidates); ++i) {
    const auto found = std::ranges::find(relevant, candidates[i], &ScoredRow::row);
    const bool sure = i < kFirst || found != relevant.end();
    if (!sure && (i - kFirst) % stride != stride / 2) continue;
    rows.push_back(candidates[i]);
    sum += example.targets.emplace_back(found == relevant.end() ? 0 : found->score * found->score);
    example.offsets.push_back(sure ? 0 : std::log(static_cast<float>(stride)));
  }
  if (sum == 0) return {};
  // A query with many relevant nodes teaches more: it counts as the root of their effective number.
  const float weight = sum / std::sqrt(dot(example.targets, example.targets));
  for (float& target : example.targets) target *= weight / sum;
  example.features = extractor.features(schema, rows);
  return example;
}

/// Makes query i of the list an example or a test.
void gather_one(FeatureExtractor& extractor, const FeatureSchema& schema, const CandidateMask& open, Index i,
                Gathered& gathered) {
  const std::span<const ScoredRow> relevant = gathered.list->rows[i];
  const std::vector<Row> candidates = extractor.candidates(schema, open, FeatureExtractor::kFromEachFeature);
  if (i % kTestEvery != 0) {
    gathered.examples[i] = example_of(extractor, schema, candidates, relevant);
    return;
  }
  const auto score = [&](Rank rank) {
    return ndcg(top_rows(extractor.baseline(schema, rank), kListLength, kAboveZero, std::cref(open)),
                relevant);
  };
  gathered.tests[i / kTestEvery] = {
      .candidates = candidates,
      .features = extractor.features(schema, candidates),
      .relevant = relevant,
      .cosine = ndcg(extractor.nearest(schema, open, kListLength), relevant),
      .bm25 = score(Rank::bm25),
      .counting = score(schema.kind.form == Form::node ? Rank::counts_of_peers : Rank::counts)};
}

/// One for each list of the set. A query's documents are retrieved once for them all.
std::vector<Gathered> gather(Searcher& searcher, const QuerySet& set) {
  Ranker& ranker = searcher.ranker();
  const Index count = std::ssize(set.queries);
  std::vector<Gathered> all;
  std::vector<std::vector<CandidateMask>> masks;
  std::set<TypeId> types;
  for (const Judgements& list : set.lists) {
    const ListKind kind = ranker.schema({set.form, set.type, list.type}).kind;
    all.push_back(
        {kind, &list, std::vector<Example>(count), std::vector<TestQuery>(divide_up(count, kTestEvery))});
    masks.push_back(candidate_masks(searcher, set, list));
    types.insert(list.type);
  }
  std::vector<Query> asked = set.queries;
  for (Query& query : asked) query.seeds.front().form = set.form;
  ranker.examine(asked, types, [&](Index i, std::span<FeatureExtractor> seeds) {
    for (std::size_t list = 0; list < all.size(); ++list) {
      if (!set.lists[list].rows[i].empty())
        gather_one(seeds.front(), ranker.schema(all[list].kind), masks[list][i], i, all[list]);
    }
  });
  for (Gathered& gathered : all) {
    std::erase_if(gathered.examples, [](const Example& example) { return example.targets.empty(); });
    std::erase_if(gathered.tests, [](const TestQuery& test) { return test.relevant.empty(); });
  }
  return all;
}

/// The fit of one scorer.
struct Fit {
  std::vector<const Gathered*> sources;
  Index examples = 0;
  Scorer scorer;
  std::string line;
};

/// A baseline takes the scorer's place if it is ahead by more than a standard error. With some dozens of test
/// queries, a smaller lead is as likely to be the scorer's.
void compare_with_baselines(const Model& model, ListKind kind, const FeatureSchema& schema, Fit& fit) {
  std::vector<double> learned, cosine, bm25, counting;
  for (const Gathered* source : fit.sources) {
    for (const TestQuery& test : source->tests) {
      TopK best(kListLength);
      for (std::size_t i = 0; const float score : schema.scores(test.features))
        best.offer(test.candidates[i++], score);
      learned.push_back(ndcg(std::move(best).take(), test.relevant));
      cosine.push_back(test.cosine);
      bm25.push_back(test.bm25);
      counting.push_back(test.counting);
    }
  }
  const bool prefers_words = mean_of(bm25) > mean_of(cosine);
  const Gain gain({learned}, {prefers_words ? bm25 : cosine});
  if (std::ssize(learned) >= kFewestTests && gain.mean > gain.error)
    fit.scorer.rank = prefers_words ? Rank::bm25 : Rank::cosine;
  const Rank rank = fit.scorer.rank;
  const char* const fallback = rank == Rank::bm25 ? "  so it uses BM25" : "  so it uses cosine";
  fit.line = fmt::format("  {:<32}{:>8}{:>9.3f}{:>8.3f}{:>8}{:>10.3f}{}", list_name(model, kind),
                         learned.size(), mean_of(learned), mean_of(cosine),
                         model.has_text(schema.documents) ? fmt::format("{:.3f}", mean_of(bm25)) : "",
                         mean_of(counting), rank == Rank::learned ? "" : fallback);
}

void run_fit(const Model& model, ListKind kind, FeatureSchema schema, Fit& fit) {
  std::vector<const Example*> examples;
  for (const Gathered* source : fit.sources) {
    for (const Example& example : source->examples) examples.push_back(&example);
  }
  std::vector<float> precisions(schema.features.size(), kUsualPrecision);
  std::ranges::transform(schema.fixed, precisions.begin(), &Feature::precision);
  // The built-in weights were set on networks with text, and deserve less trust elsewhere.
  for (float& precision : precisions) precision *= model.text_types.empty() ? 0.15F : 1;
  fit.scorer = fit_scorer(*open_cpu({1}), examples, schema.built_in, precisions,
                          stream_key(model.config, Draws::ranking));
  fit.scorer.features = schema.features;
  schema.use(fit.scorer);
  compare_with_baselines(model, kind, schema, fit);
}

QuerySettings query_settings(const Model& proxy, const Network& validation) {
  // A small network is trained in a second or two, and its fit should be as quick. Without text there are few
  // kinds of list, so each can have more queries.
  const Index most =
      proxy.text_types.empty() ? 2500 : std::clamp<Index>(validation.types.nodes() / 18, 500, 1500);
  QuerySettings settings{
      {}, kFewestQueries, true, stream_key(proxy.config, Draws::ranking), proxy.config.data.features};
  for (const auto& [form, count] : {std::pair(Form::words, 200 + most / (proxy.has_edges() ? 5 : 1)),
                                    {Form::text, 625 + most / 4},
                                    {Form::record, 100 + most / 6},
                                    {Form::node, most}})
    settings.most[static_cast<int>(form)] = count;
  return settings;
}

/// Adds the scorers that these lists teach, and their lines of the table.
void fit_scorers(Searcher& searcher, std::span<const Gathered> gathered, int threads, FittedRanking& result) {
  // A list teaches the scorer of its two types and, where several relations join those, that of its own.
  std::map<ListKind, Fit> fits;
  for (const Gathered& source : gathered) {
    const auto teach = [&](std::optional<ArcId> arc) {
      Fit& fit = fits[{source.kind.form, source.kind.from, source.kind.to, arc}];
      fit.sources.push_back(&source);
      fit.examples += std::ssize(source.examples);
    };
    teach({});
    if (source.list->arc && has_parallel_arc(searcher.index().arcs(), *source.list->arc))
      teach(source.list->arc);
  }
  std::erase_if(fits, [](const auto& entry) { return entry.second.examples < kFewestQueries / 2; });
  const auto general = [](ListKind kind) { return ListKind{kind.form, kind.from, kind.to}; };
  const auto is_repeat = [&](ListKind kind) {
    return kind.arc && fits.at(kind).sources == fits.at(general(kind)).sources;
  };
  std::vector<ListKind> largest_first;
  for (const auto& [kind, fit] : fits) {
    if (!is_repeat(kind)) largest_first.push_back(kind);
  }
  std::ranges::stable_sort(largest_first, std::greater{},
                           [&](ListKind kind) { return fits.at(kind).examples; });
  parallel_for(std::ssize(largest_first), 1, threads, [&](Index i, Index) {
    const ListKind kind = largest_first[i];
    run_fit(searcher.index().model(), kind, searcher.ranker().schema(general(kind)), fits.at(kind));
  });
  for (const auto& [kind, fit] : fits) {
    result.scorers[kind] = is_repeat(kind) ? fits.at(general(kind)).scorer : fit.scorer;
    if (!is_repeat(kind)) result.table.push_back(fit.line);
  }
}

}  // namespace

FittedRanking fit_ranking(const RunContext& context, const Model& proxy, const Network& validation) {
  Reporter quiet;
  const auto cpu = open_cpu({context.threads});
  Searcher searcher({*cpu, context.threads, quiet}, proxy);
  const std::vector<QuerySet> sets = judged_queries(searcher, validation, query_settings(proxy, validation));
  FittedRanking result;
  Index done = 0;
  // Form by form, as no scorer learns from two, and the examples take much memory.
  for (const Form form : {Form::words, Form::text, Form::record, Form::node}) {
    std::vector<Gathered> gathered;
    for (const QuerySet& set : sets) {
      if (set.form != form) continue;
      context.reporter.progress("fitting the ranking", static_cast<double>(done++) / (sets.size() + 1), "");
      std::ranges::move(gather(searcher, set), std::back_inserter(gathered));
    }
    fit_scorers(searcher, gathered, context.threads, result);
  }
  context.reporter.progress("fitting the ranking", 1, "");
  if (result.scorers.empty()) return result;
  result.table.insert(result.table.begin(), fmt::format("  {:<32}{:>8}{:>9}{:>8}{:>8}{:>10}", "from",
                                                        "queries", "learned", "cosine", "BM25", "counting"));
  return result;
}

}  // namespace carl
