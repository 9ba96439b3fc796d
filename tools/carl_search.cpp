#include <fmt/format.h>
#include <unistd.h>

#include <cmath>

#include "core/io/json.h"
#include "core/io/text_file.h"
#include "core/io/times.h"
#include "core/read/read_network.h"
#include "core/search/searcher.h"
#include "core/store/model_store.h"
#include "tools/console.h"
#include "tools/records.h"
#include "tools/serve.h"

namespace carl {
namespace {

/// What the flags say, and a request may say otherwise.
struct SearchOptions {
  std::string type, since;
  Index k = 10;
  Index min_links = 0;
  bool exclude_linked = false;
  std::optional<std::vector<std::string>> among;
};

struct Arguments {
  std::string model, node, text, among;
  RecordFlags records;
  SearchOptions options;
  Index threads = available_threads();
  bool details = false;
  bool json = false;
  bool serve = false;
};

std::vector<std::string> read_candidates(const std::string& path) {
  std::vector<std::string> entries;
  read_lines(path, [&](std::string_view line, Index) {
    std::string_view entry = trim(line);
    // A spreadsheet quotes "Witten, E."
    if (entry.size() > 1 && entry.front() == '"' && entry.back() == '"')
      entry = entry.substr(1, entry.size() - 2);
    if (!entry.empty()) entries.emplace_back(entry);
  });
  return entries;
}

Filters filters_of(Searcher& searcher, TypeId type, const SearchOptions& options) {
  Filters filters{{}, options.min_links, parse_time(options.since), options.exclude_linked};
  if (!options.since.empty() && !filters.since)
    throw InputError(
        fmt::format("since must be a year or a date as YYYY-MM-DD, not '{:.40}'", options.since));
  if (options.among) filters.among = searcher.find_candidates(type, *options.among);
  return filters;
}

Json json_of(const NodeView& view) {
  return {{"node", view.key()}, {"type", view.type},   {"id", view.id},
          {"name", view.name},  {"links", view.links}, {"last_year", or_null(view.last_year)}};
}

Json json_of(ModelIndex& index, const Query& query, const Answer& answer) {
  if (is_blank(query)) return {{"query", query.label}, {"error", why_blank(query)}};
  const auto result = [&](const Hit& hit) {
    Json json = json_of(NodeView(index, hit.node));
    json["cosine"] = std::nearbyint(hit.cosine * 1e6) / 1e6;
    return json;
  };
  return {{"query", query.label}, {"results", json_array(answer.matches, result)}};
}

Json answer_request(Searcher& searcher, const Config::Data& data, SearchOptions options, Request& request,
                    Reporter& notes) try {
  const Model& model = searcher.index().model();
  options.type = request.text("type").value_or(options.type);
  options.k = request.whole("k", 1).value_or(options.k);
  options.min_links = request.whole("min_links", 0).value_or(options.min_links);
  options.since = request.scalar("since").value_or(options.since);
  options.exclude_linked = request.flag("exclude_linked").value_or(options.exclude_linked);
  if (auto among = request.list("among")) options.among = std::move(among);
  const auto node = request.text("node");
  const auto text = request.text("text");
  const auto papers = request.papers();
  request.check_rest();
  if (node.has_value() + text.has_value() + papers.has_value() != 1 ||
      (papers && std::ranges::count(*papers, '\n') != 1))
    throw InputError(R"(give exactly one "node", "text" or "paper")");

  const Query query = node   ? searcher.node_query(*node)
                      : text ? searcher.text_query(*text, options.type)
                             : searcher.record_queries(parse_papers(model, data, *papers)).front();
  const TypeId type = searcher.result_type(query, options.type);
  const Answer answer = searcher.search(query, type, options.k, filters_of(searcher, type, options));
  for (const std::string& line : answer.notes) notes.note(line);
  return json_of(searcher.index(), query, answer);
} catch (const NoSingleMatch& error) {
  const auto candidate = [&](NodeId node) { return json_of(NodeView(searcher.index(), node)); };
  return {{"error", error.what()}, {"candidates", json_array(error.candidates(), candidate)}};
}

void print(const Arguments& arguments, ModelIndex& index, const Query& query, const Answer& answer,
           Reporter& reporter) {
  if (arguments.json) {
    Json reply = json_of(index, query, answer);
    reply["notes"] = answer.notes;
    return fmt::print("{}\n", json_text(reply));
  }
  if (is_blank(query)) reporter.warn(why_blank(query));
  for (const std::string& line : answer.notes) reporter.note(fmt::format("{}: {}", query.label, line));
  // Scripts rely on three columns for a node or a text.
  const bool many = arguments.records.given();
  const bool details = arguments.details || many || isatty(STDOUT_FILENO) != 0;
  for (const auto [node, cosine] : answer.matches) {
    const NodeView view(index, node);
    if (many) fmt::print("{}\t", query.label);
    fmt::print("{:.4f}\t{}\t{}", cosine, view.key(), view.name);
    if (details)
      fmt::print("\t{}\t{}", view.links_text(), view.last_year ? std::to_string(*view.last_year) : "");
    fmt::print("\n");
  }
  std::fflush(stdout);
}

void search_once(const Arguments& arguments, const RunContext& context, const Model& model) {
  Searcher searcher(context, model);
  const SearchOptions& options = arguments.options;
  std::vector<Query> queries;
  if (arguments.records.given()) {
    const Config::Data data = arguments.records.settings(model, context.reporter);
    queries = searcher.record_queries(read_records(context, model, data), data.features);
  } else if (arguments.node.empty()) {
    queries = {searcher.text_query(arguments.text, options.type)};
  } else {
    queries = {searcher.node_query(arguments.node)};
  }
  if (options.type.empty() && queries.front().type != queries.back().type)
    throw InputError("the records are of several types; give --type, for the type of the results");
  const TypeId type = searcher.result_type(queries.front(), options.type);
  searcher.search(queries, type, options.k, filters_of(searcher, type, options),
                  [&](const Query& query, const Answer& answer) {
                    print(arguments, searcher.index(), query, answer, context.reporter);
                  });
  if (const Index blank = std::ranges::count_if(queries, is_blank); blank > 0)
    throw InputError(fmt::format("{} of the {} queries could not be answered", blank, queries.size()));
}

void run(Arguments arguments) {
  arguments.records.check();
  if (!arguments.among.empty()) arguments.options.among = read_candidates(arguments.among);
  const Model model = load_model(arguments.model);
  const auto threads = static_cast<int>(arguments.threads);
  Console console(stderr);
  Notes notes;
  const auto backend = open_device(Device::cpu, {threads}, notes);
  if (!arguments.serve) return search_once(arguments, {*backend, threads, console}, model);

  const Config::Data data = arguments.records.settings(model, console);
  Searcher searcher({*backend, threads, notes}, model);
  searcher.prepare();
  serve(notes,
        [&](Request& request) { return answer_request(searcher, data, arguments.options, request, notes); });
}

}  // namespace
}  // namespace carl

int main(int argc, char** argv) {
  constexpr carl::Index kMany = 1'000'000'000;
  carl::Arguments arguments;
  carl::Command command("carl_search", "Prints the nodes that are nearest to a node, a text or new papers.");
  command.add("model", "MODEL", arguments.model, "A folder from carl_train");
  command.require("model");
  command.add("--node", "TYPE:ID", arguments.node, "A node of the model, by its id or its name");
  command.add("--text", "TEXT", arguments.text, "The title and abstract of a new paper, or any words");
  arguments.records.add_to(command);
  command.add("--serve", arguments.serve,
              "Answers JSON lines on standard input; the flags are their defaults");
  command.require_one_of({"--node", "--text", "--papers", "--data", "--serve"});
  command.add("--type", "TYPE", arguments.options.type,
              "The type of the results; by default, that of the query");
  command.add("-k", arguments.options.k, 1, kMany, "How many results; 10 by default");
  command.add("--among", "FILE", arguments.among, "Only these candidates: one id or name a line");
  command.add("--min-links", arguments.options.min_links, 0, kMany,
              "Only nodes with this many edges, such as an author's papers");
  command.add("--since", "YEAR", arguments.options.since,
              "Only nodes that were active in this year or later");
  command.add("--exclude-linked", arguments.options.exclude_linked,
              "Leaves out what the query is linked to: for a submission, its authors and their co-authors");
  command.add("--details", arguments.details, "Adds each result's links and last year, as on a terminal");
  command.add("--json", arguments.json, "Prints one JSON object a query");
  command.add("--threads", arguments.threads, 1, 1024, "Every core by default");
  return command.run(argc, argv, [&] { carl::run(arguments); });
}
