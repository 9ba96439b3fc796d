#include <fstream>

#include "core/text/json.h"
#include "eval/results.h"

namespace carl::eval {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sample, kind, query, nearest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ListScores, task, about, questions, search, cosine, baselines)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Run, name, key, seed, scores, notes, losses, samples, lists)

namespace {

Json json_of(const Run& run) {
  Json json = nlohmann::json(run);
  json["seconds"] = or_null(run.seconds);
  return json;
}

Json json_of(const Entry& entry, const std::vector<Measure>& measures) {
  Json json{{"label", entry.label}, {"key", entry.key}, {"flags", entry.flags}, {"runs", Json::array()}};
  for (const Measure& measure : measures) {
    const std::optional<Spread> spread = entry.spread(measure);
    json["scores"][measure.key()] = spread ? Json(spread->mean) : Json();
    json["deviations"][measure.key()] = spread ? or_null(spread->deviation) : Json();
  }
  for (const Run& run : entry.runs) json["runs"].push_back(json_of(run));
  return json;
}

void add_scores(const Results& results, Json& json) {
  for (const Measure& measure : results.measures) json["questions"][measure.key()] = measure.questions;
  for (const Entry& entry : results.entries) json["entries"].push_back(json_of(entry, results.measures));
}

}  // namespace

std::string to_json(const Results& results) {
  Json json{{"title", results.title}, {"notes", results.notes}};
  for (const auto& [name, text] : results.facts) json["facts"][name] = text;
  add_scores(results.lists(), json["lists"]);
  add_scores(results, json);
  return json_text(json) + '\n';
}

std::string to_json(const Run& run) {
  return json_text(json_of(run)) + '\n';
}

std::optional<Run> read_run(const std::filesystem::path& path) {
  try {
    const auto json = nlohmann::json::parse(std::ifstream(path));
    auto run = json.get<Run>();
    if (!json.at("seconds").is_null()) run.seconds = json.at("seconds").get<double>();

    return run;
  } catch (const Json::exception&) {
    return {};
  }
}

}  // namespace carl::eval
