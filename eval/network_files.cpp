#include "eval/network_files.h"

#include <fmt/format.h>

#include <cmath>

#include "core/io/output_file.h"
#include "core/io/times.h"
#include "core/read/formats/paper_json.h"
#include "core/text/strings.h"

namespace carl::eval {
namespace {

namespace fs = std::filesystem;

/// A year, or a moment just after the time, which a reader rounds down to the same float.
std::string time_cell(float time) {
  constexpr double kSecond = 1.0 / (365 * 86400);
  return std::isnan(time) ? "" : time_text(time == std::floor(time) ? time : time + kSecond);
}

/// A table without a time column is kept whole by any filter of times, so only real ones are named.
template <class Range, class Time>
std::string_view time_key(const Range& range, Time time) {
  return std::ranges::all_of(
             range, [](float value) { return std::isnan(value); }, time)
             ? ""
             : ", time: time";
}

}  // namespace

void write_papers(const Network& network, const fs::path& folder, const std::string& name) {
  const TypeId type = network.types.find("paper");
  const NodeSet& nodes = network.nodes[type];
  std::vector<Paper> papers(nodes.described);
  for (Row row{}; row < nodes.described; ++row) {
    const std::string_view text = entry_of(nodes.texts, row);  // the title, a line feed and the abstract
    papers[row] = {nodes.ids[row], nodes.names[row],
                   std::string(text.substr(std::min(text.size(), nodes.names[row].size() + 1)))};
    papers[row].doi = entry_of(nodes.dois, row);
    if (!std::isnan(nodes.times[row])) papers[row].year = static_cast<int>(nodes.times[row]);
  }
  const auto named = [&](TypeId theirs, Row row) {
    // As ids, so that no reader merges what was kept apart.
    return Mention{network.nodes[theirs].ids[row], network.nodes[theirs].names[row], std::string(kOwnIds)};
  };
  for (const Relation& relation : network.relations) {
    for (const Edge& edge : relation.edges) {
      if (relation.from != type) {
        papers[edge.to].authors.push_back(named(relation.from, edge.from));
      } else if (relation.to != type) {
        papers[edge.from].venue = named(relation.to, edge.to);
      } else {
        papers[edge.from].references.push_back(nodes.ids[edge.to]);
      }
    }
  }
  for (const Edge& edge : network.outside.citations.edges)
    papers[edge.from].references.push_back(network.outside.works.ids[edge.to]);
  std::vector<std::string> lines(papers.size());
  std::ranges::transform(papers, lines.begin(), [](const Paper& paper) { return carl::to_json(paper); });
  write_lines(folder / (name + ".jsonl"), lines);
}

void write_tables(const Network& network, const fs::path& folder, const std::string& name) {
  fs::create_directory(folder / name);
  std::string config = "data:\n  nodes:\n";
  for (TypeId type = 0; type < network.types.size(); ++type) {
    const NodeSet& nodes = network.nodes[type];
    if (nodes.ids.empty()) continue;
    std::vector<std::string> rows{"id,name,time,text"};
    for (Row row{}; row < std::ssize(nodes.ids); ++row) {
      rows.push_back(fmt::format("{},{},{},{}", csv_cell(nodes.ids[row]), csv_cell(nodes.names[row]),
                                 time_cell(nodes.times[row]), csv_cell(entry_of(nodes.texts, row))));
    }
    const std::string file = fmt::format("{}/{}.nodes.csv", name, network.types.name(type));
    write_lines(folder / file, rows);
    config += fmt::format("    \"{}\": {{file: {}, id: id, name: name, text: [text]{}}}\n",
                          network.types.name(type), file, time_key(nodes.times, std::identity()));
  }
  std::string edges;
  for (const Relation& relation : network.relations) {
    if (relation.edges.empty()) continue;
    std::vector<std::string> rows{"from,to,weight,time"};
    for (const Edge& edge : relation.edges) {
      // An exponent keeps 1.234 from being read as thousands.
      rows.push_back(fmt::format("{},{},{},{}", csv_cell(network.nodes[relation.from].ids[edge.from]),
                                 csv_cell(network.nodes[relation.to].ids[edge.to]),
                                 edge.weight == 1 ? "1" : fmt::format("{:.8e}", edge.weight),
                                 time_cell(edge.time)));
    }
    const std::string file = fmt::format("{}/{}.edges.csv", name, relation.name);
    write_lines(folder / file, rows);
    edges += fmt::format(
        "    \"{}\": {{file: {}, from: \"{}\", to: \"{}\", columns: [from, to], weight: weight{}}}\n",
        relation.name, file, network.types.name(relation.from), network.types.name(relation.to),
        time_key(relation.edges, &Edge::time));
  }
  write_file(folder / (name + ".yaml"), {config, edges.empty() ? "" : "  edges:\n", edges});
}

}  // namespace carl::eval
