#include "eval/network_files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <cmath>

#include "core/io/output_file.h"
#include "core/io/quoting.h"

namespace carl::eval {
namespace {

namespace fs = std::filesystem;

std::string_view text_of(const TextById& texts, const std::string& id) {
  const auto found = texts.find(id);
  return found == texts.end() ? std::string_view() : found->second;
}

std::string json_node(const NodeSet& nodes, Row row) {
  const std::string id = json_string(nodes.ids[row]);
  return nodes.names[row] == nodes.ids[row]
             ? id
             : fmt::format(R"({{"id": {}, "name": {}}})", id, json_string(nodes.names[row]));
}

std::string csv_cell(std::string_view text) {
  std::string cell = "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

/// A year, or the first whole second from the time on, which a reader rounds down to the same float.
std::string time_cell(float time) {
  namespace chrono = std::chrono;
  if (std::isnan(time)) return {};
  const auto year = static_cast<int>(time);
  if (time == static_cast<float>(year)) return fmt::format("{:04}", year);
  const chrono::duration<double, chrono::days::period> length(chrono::year(year).is_leap() ? 366 : 365);
  const auto elapsed = chrono::floor<chrono::seconds>((time - year) * length) + chrono::seconds(1);
  const auto days = chrono::floor<chrono::days>(elapsed);
  const chrono::year_month_day date(chrono::sys_days(chrono::year(year) / 1 / 1) + days);
  const chrono::hh_mm_ss clock(elapsed - days);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", year, static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()), clock.hours().count(), clock.minutes().count(),
                     clock.seconds().count());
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

void write_papers(const Network& network, const std::vector<TextById>& texts, const fs::path& folder,
                  const std::string& name) {
  const TypeId type = network.types.find("paper");
  const NodeSet& papers = network.nodes[type];
  std::vector<std::string> lines(papers.described);
  for (Row row = 0; row < papers.described; ++row) {
    lines[row] =
        fmt::format(R"({{"id": {}, "title": {}, "abstract": {})", json_string(papers.ids[row]),
                    json_string(papers.names[row]), json_string(text_of(texts[type], papers.ids[row])));
    if (!std::isnan(papers.times[row])) lines[row] += fmt::format(R"(, "year": {})", papers.times[row]);
  }
  for (const Relation& relation : network.relations) {
    std::vector<std::vector<std::string>> items(papers.described);
    for (const Edge& edge : relation.edges) {
      if (relation.from != type) {
        items[edge.to].push_back(json_node(network.nodes[relation.from], edge.from));
      } else {
        items[edge.from].push_back(relation.to == type ? json_string(papers.ids[edge.to])
                                                       : json_node(network.nodes[relation.to], edge.to));
      }
    }
    for (Row row = 0; row < papers.described; ++row) {
      if (items[row].empty()) continue;
      lines[row] += relation.name == "appears_in"
                        ? R"(, "venue": )" + items[row].front()
                        : fmt::format(R"(, "{}": [{}])", relation.name == "writes" ? "authors" : "references",
                                      fmt::join(items[row], ", "));
    }
  }
  for (std::string& line : lines) line += '}';
  write_lines(folder / (name + ".jsonl"), lines);
}

void write_tables(const Network& network, const std::vector<TextById>& texts, const fs::path& folder,
                  const std::string& name) {
  fs::create_directory(folder / name);
  std::string config = "data:\n  nodes:\n";
  for (TypeId type = 0; type < network.types.size(); ++type) {
    const NodeSet& nodes = network.nodes[type];
    if (nodes.ids.empty()) continue;
    std::vector<std::string> rows{"id,name,time,text"};
    for (std::size_t row = 0; row < nodes.ids.size(); ++row) {
      rows.push_back(fmt::format("{},{},{},{}", csv_cell(nodes.ids[row]), csv_cell(nodes.names[row]),
                                 time_cell(nodes.times[row]),
                                 csv_cell(text_of(texts[type], nodes.ids[row]))));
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
