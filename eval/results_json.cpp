#include <fstream>

#include "core/io/json.h"
#include "eval/results.h"

namespace carl::eval {
namespace {

Json json_of(const Run& run) {
  Json samples = Json::array();
  for (const Sample& sample : run.samples)
    samples.push_back({{"kind", sample.kind}, {"query", sample.query}, {"nearest", sample.nearest}});
  return {{"name", run.name},     {"key", run.key},
          {"seed", run.seed},     {"scores", run.scores},
          {"notes", run.notes},   {"seconds", or_null(run.seconds)},
          {"losses", run.losses}, {"samples", std::move(samples)}};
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

}  // namespace

std::string to_json(const Results& results) {
  Json json{{"title", results.title}, {"notes", results.notes}};
  for (const auto& [name, text] : results.facts) json["facts"][name] = text;
  for (const Measure& measure : results.measures) json["questions"][measure.key()] = measure.questions;
  for (const Entry& entry : results.entries) json["entries"].push_back(json_of(entry, results.measures));
  return json_text(json) + '\n';
}

std::string to_json(const Run& run) {
  return json_text(json_of(run)) + '\n';
}

std::optional<Run> read_run(const std::filesystem::path& path) {
  try {
    const Json json = Json::parse(std::ifstream(path));
    Run run;
    json.at("name").get_to(run.name);
    json.at("key").get_to(run.key);
    json.at("seed").get_to(run.seed);
    json.at("scores").get_to(run.scores);
    json.at("notes").get_to(run.notes);
    json.at("losses").get_to(run.losses);
    if (!json.at("seconds").is_null()) run.seconds = json.at("seconds").get<double>();
    for (const Json& saved : json.at("samples")) {
      Sample& sample = run.samples.emplace_back();
      saved.at("kind").get_to(sample.kind);
      saved.at("query").get_to(sample.query);
      saved.at("nearest").get_to(sample.nearest);
    }
    return run;
  } catch (const Json::exception&) {
    return {};
  }
}

}  // namespace carl::eval
