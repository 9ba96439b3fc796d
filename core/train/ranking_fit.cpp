#include "core/train/ranking_fit.h"

#include <fmt/format.h>

#include <cmath>

#include "core/model/streams.h"
#include "core/model/vector_math.h"
#include "core/run/device.h"
#include "core/search/questions.h"
#include "core/train/scorer_fit.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

constexpr Index kFewestQuestions = 100;
/// One question in so many is kept from the fit, and scores it.
constexpr Index kTrialEvery = 8;

struct Trial {
  std::vector<Row> candidates;
  HostMatrix signals;
  std::span<const ScoredRow> right;
  double cosine = 0;  ///< these two are scores of the baselines
  double bm25 = 0;
};

struct Material {
  std::vector<Example> examples;
  std::vector<Trial> trials;
};

/// With every right candidate, the best supported of the others and a sample of the rest. Empty if none is
/// right.
Example example_of(Evidence& evidence, const Plan& plan, std::span<const Row> candidates,
                   std::span<const ScoredRow> right) {
  constexpr Index kFirst = 40;
  constexpr Index kSampled = 24;
  const Index stride = std::max<Index>(divide_up(std::ssize(candidates) - kFirst, kSampled), 1);
  std::vector<Row> rows;
  Example example;
  float sum = 0;
  for (Index i = 0; i < std::ssize(candidates); ++i) {
    const auto found = std::ranges::find(right, candidates[i], &ScoredRow::row);
    const bool sure = i < kFirst || found != right.end();
    if (!sure && (i - kFirst) % stride != stride / 2) continue;
    rows.push_back(candidates[i]);
    sum += example.targets.emplace_back(found == right.end() ? 0 : found->score * found->score);
    example.offsets.push_back(sure ? 0 : std::log(static_cast<float>(stride)));
  }
  if (sum == 0) return {};
  // A question with many right answers teaches more: it counts as the root of their effective number.
  const float weight = sum / std::sqrt(dot(example.targets, example.targets));
  for (float& target : example.targets) target *= weight / sum;
  example.signals = evidence.signals(plan, rows);
  return example;
}

void gather(Searcher& searcher, Questions& questions, std::map<ListKind, Material>& materials) {
  Ranker& ranker = searcher.ranker();
  const Index count = std::ssize(questions.queries);
  struct Work {
    const Plan& plan;
    const RightAnswers& list;
    std::vector<OpenRows> open;
    std::vector<Example> examples;
    std::vector<Trial> trials;
  };
  std::vector<Work> works;
  std::vector<Query> tried;
  for (Index i = 0; i < count; ++i) {
    questions.queries[i].seeds.front().form = questions.form;
    if (i % kTrialEvery == 0) tried.push_back(questions.queries[i]);
  }
  for (const RightAnswers& list : questions.lists) {
    Work& work = works.emplace_back(Work{ranker.plan({questions.form, questions.type, list.type}),
                                         list,
                                         {},
                                         std::vector<Example>(count),
                                         std::vector<Trial>(tried.size())});
    const OpenRows all = searcher.passing(list.type, {});
    for (const Query& query : questions.queries) {
      std::vector<std::string> notes;
      OpenRows& open = work.open.emplace_back(
          searcher.open_to(query, {list.type, 0, {.exclude_linked = questions.exclude_linked}}, all, notes));
      for (const auto& [arc, link] : query.seeds.front().ties) {
        if (searcher.index().arcs()[arc].to == list.type) open.close(link.to);
      }
    }
    ranker.scan(tried, list.type, [&](Index t, std::span<const float> products) {
      const Index i = t * kTrialEvery;
      if (!list.rows[i].empty())
        work.trials[t].cosine =
            ndcg(best_rows(products, kListLength, Best::kAnyScore, work.open[i]), list.rows[i]);
    });
  }
  ranker.examine(questions.queries, [&](Index i, std::span<Evidence> seeds) {
    Evidence& evidence = seeds.front();
    for (auto& [plan, list, open, examples, trials] : works) {
      const std::vector<ScoredRow>& right = list.rows[i];
      if (right.empty()) continue;
      const std::vector<Row> candidates = evidence.candidates(plan, open[i], Evidence::kFromEachSignal);
      if (i % kTrialEvery != 0) {
        examples[i] = example_of(evidence, plan, candidates, right);
        continue;
      }
      Trial& trial = trials[i / kTrialEvery];
      trial = {candidates, evidence.signals(plan, candidates), right, trial.cosine,
               ndcg(best_rows(evidence.baseline(plan, Rank::bm25), kListLength, kAboveZero, open[i]), right)};
    }
  });
  for (Work& work : works) {
    Material& material = materials[work.plan.kind];
    for (Example& example : work.examples) {
      if (!example.targets.empty()) material.examples.push_back(std::move(example));
    }
    for (Trial& trial : work.trials) {
      if (!trial.right.empty()) material.trials.push_back(std::move(trial));
    }
  }
}

/// How much the vectors and the words say differs from one network to the next. The many other signals are
/// much alike, and a few hundred questions would only scatter their weights.
std::vector<float> precisions_of(const Plan& plan) {
  std::vector<float> precisions(plan.signals.size(), 200);
  for (const Signal signal : {kCosine, kKeywords, kBestLink}) precisions[signal] = 60;

  return precisions;
}

std::string report_line(const Model& model, const Plan& plan, const Material& material) {
  double learned = 0;
  double cosine = 0;
  double bm25 = 0;
  for (const Trial& trial : material.trials) {
    Best best(kListLength);
    for (std::size_t i = 0; const float score : plan.scores(trial.signals))
      best.offer(trial.candidates[i++], score);
    learned += ndcg(std::move(best).take(), trial.right);
    cosine += trial.cosine;
    bm25 += trial.bm25;
  }
  const double count = std::max<std::size_t>(material.trials.size(), 1);
  return fmt::format("  {:<32}{:>8}{:>8}{:>9.3f}{:>8.3f}{:>8}", list_name(model.types, plan.kind),
                     material.examples.size(), material.trials.size(), learned / count, cosine / count,
                     model.has_text(plan.voters) ? fmt::format("{:.3f}", bm25 / count) : "");
}

}  // namespace

Scorers fit_ranking(const RunContext& context, const Model& past, const Network& later) {
  Reporter quiet;
  const auto cpu = open_cpu({context.threads});
  Searcher searcher({*cpu, context.threads, quiet}, past);
  const RandomKey key = stream_key(past.config, Draws::ranking);
  // A small network is trained in a second or two, and its fit should be as quick.
  const Index most = std::clamp<Index>(later.types.nodes() / 18, 500, 1500);
  QuestionSettings settings{{}, kFewestQuestions, true, key, past.config.data.features};
  for (const auto& [form, count] : {std::pair(Form::words, 200 + most / 5),
                                    {Form::text, 625 + most / 4},
                                    {Form::record, 100 + most / 6},
                                    {Form::node, most}})
    settings.most[static_cast<int>(form)] = count;
  std::vector<Questions> all = make_questions(searcher, later, settings);
  std::map<ListKind, Material> materials;
  for (Index done = 0; Questions& questions : all) {
    context.reporter.progress("fitting the ranking", static_cast<double>(done++) / (all.size() + 1), "");
    gather(searcher, questions, materials);
  }
  std::erase_if(materials,
                [](const auto& entry) { return std::ssize(entry.second.examples) < kFewestQuestions / 2; });

  Scorers scorers;
  std::map<ListKind, std::string> lines;
  std::vector<ListKind> largest_first;
  for (const auto& [kind, material] : materials) {
    largest_first.push_back(kind);
    scorers[kind];
    lines[kind];
  }
  std::ranges::stable_sort(largest_first, std::greater{}, [&](ListKind kind) {
    return materials.at(kind).examples.size() * searcher.ranker().plan(kind).signals.size();
  });
  parallel_for(std::ssize(largest_first), 1, context.threads, [&](Index i, Index) {
    const ListKind kind = largest_first[i];
    Plan plan = searcher.ranker().plan(kind);
    Scorer& scorer = scorers.at(kind);
    scorer = fit_scorer(*open_cpu({1}), materials.at(kind).examples, plan.built_in, precisions_of(plan), key);
    scorer.signals = plan.signals;
    plan.use(scorer);
    lines.at(kind) = report_line(past, plan, materials.at(kind));
  });
  context.reporter.progress("fitting the ranking", 1, "");
  if (scorers.empty()) return scorers;
  context.reporter.note(fmt::format("  {:<32}{:>8}{:>8}{:>9}{:>8}{:>8}", "nDCG@10, from", "fitted", "scored",
                                    "learned", "cosine", "BM25"));
  for (const auto& [kind, line] : lines) context.reporter.note(line);
  return scorers;
}

}  // namespace carl
