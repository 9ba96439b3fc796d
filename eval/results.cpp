#include "eval/results.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace carl::eval {
namespace {

using Cells = std::vector<std::vector<std::string>>;

std::string cell(const std::optional<Spread>& spread) {
  if (!spread) return "n/a";
  if (!spread->deviation) return fmt::format("{:.4f}", spread->mean);
  return fmt::format("{:.3f}±{:.3f}", spread->mean, *spread->deviation);
}

std::string aligned(const Cells& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    text += fmt::format("{:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += '\n';
  }
  return text;
}

void add_tables(const Results& results, const std::string& heading, std::string& text) {
  if (results.measures.empty()) return;
  for (const std::string& key : results.keys()) {
    const std::vector<const Entry*> entries = results.entries_of(key);
    Cells rows{{key.empty() ? heading : key, "questions"}};
    for (const Entry* entry : entries) rows[0].push_back(entry->label);
    for (const Measure& measure : results.measures) {
      rows.push_back({measure.key(), std::to_string(measure.questions)});
      for (const Entry* entry : entries) rows.back().push_back(cell(entry->spread(measure)));
    }
    text += (text.empty() ? "" : "\n") + aligned(rows);
  }
}

}  // namespace

std::optional<Spread> Entry::spread(const Measure& measure) const {
  Spread spread;
  for (const Run& run : runs) {
    if (const auto score = run.scores.find(measure.key()); score != run.scores.end())
      spread.values.push_back(score->second);
  }
  const auto count = static_cast<double>(spread.values.size());
  if (count == 0) return {};
  spread.mean = std::accumulate(spread.values.begin(), spread.values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : spread.values) squares += (value - spread.mean) * (value - spread.mean);
  if (count > 1) spread.deviation = std::sqrt(squares / (count - 1));
  return spread;
}

Results Results::lists() const {
  Results all;
  std::map<std::string, Run> baselines;
  for (const Entry& entry : entries) {
    Entry ours{entry.label, entry.key, entry.flags};
    for (const Run& run : entry.runs) {
      if (run.lists.empty()) continue;
      Scores& scores = ours.runs.emplace_back(Run{.name = run.name, .seed = run.seed}).scores;
      for (const ListScores& list : run.lists) {
        const Measure searched{list.task, "ndcg@10", list.questions, list.about};
        const Measure nearest{list.task, "ndcg@10_by_cosine", list.questions, list.about};
        if (std::ranges::count(all.measures, list.task, &Measure::task) == 0)
          all.measures.insert(all.measures.end(), {searched, nearest});
        scores.insert({{searched.key(), list.search}, {nearest.key(), list.cosine}});
        for (const auto& [name, score] : list.baselines)
          baselines[name].scores.emplace(searched.key(), score);
      }
    }
    if (!ours.runs.empty()) all.entries.push_back(std::move(ours));
  }
  for (const auto& [name, run] : baselines) all.entries.push_back({name, "", "", {run}});
  return all;
}

std::vector<std::string> Results::keys() const {
  std::vector<std::string> swept;
  for (const Entry& entry : entries) {
    if (!entry.key.empty() && std::ranges::count(swept, entry.key) == 0) swept.push_back(entry.key);
  }
  if (swept.empty()) swept.emplace_back();
  return swept;
}

std::vector<const Entry*> Results::entries_of(const std::string& key) const {
  std::vector<const Entry*> found;
  for (const Entry& entry : entries) {
    if (entry.key == key || entry.key.empty()) found.push_back(&entry);
  }
  return found;
}

std::string to_table(const Results& results) {
  std::string text;
  add_tables(results.lists(), "list", text);
  add_tables(results, "score", text);
  if (!results.notes.empty()) text += '\n';
  for (const std::string& note : results.notes) text += note + '\n';
  return text;
}

}  // namespace carl::eval
