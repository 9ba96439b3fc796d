#include <fmt/format.h>
#include <unistd.h>

#include "core/text/strings.h"
#include "tools/console.h"
#include "tools/hits.h"
#include "tools/json_lines.h"
#include "tools/records.h"
#include "tools/requests/answers.h"
#include "tools/requests/hit_json.h"
#include "tools/terminal_table.h"

namespace carl {
namespace {

struct Arguments {
  std::string model, nodes_file, all, pairs, among, since, before, format, text;
  std::vector<std::string> nodes;
  RecordFlags records;
  Engine::Search search;  ///< a request may say otherwise
  Hardware hardware;
  bool each = false;
  bool details = false;
  bool json = false;
  bool serve = false;

  [[nodiscard]] bool has_many_queries() const { return records.given() || each || !all.empty(); }

  /// Scripts rely on three columns for a node or a text.
  [[nodiscard]] Detail detail() const {
    if (details) return Detail::reason;
    return has_many_queries() ? Detail::history : Detail::none;
  }

  [[nodiscard]] bool is_for_a_person() const {
    return !json && !serve && format.empty() && isatty(STDOUT_FILENO) != 0;
  }
};

/// Prints the results of queries, and counts those that have none.
class Printer {
 public:
  Printer(const Arguments& arguments, const Engine& engine, Reporter& reporter)
      : arguments_(arguments), engine_(engine), reporter_(reporter) {}

  void operator()(const Engine::Results& results) {
    ++queries_;
    unanswered_ += results.fault.empty() ? 0 : 1;
    if (is_terminal_) reporter_.progress("", 1, "");  // clears any bar
    if (arguments_.json) {
      Json reply = json_of_results(results);
      reply["notes"] = results.notes;
      return fmt::print("{}\n", json_text(reply));
    }
    if (!results.fault.empty()) reporter_.warn(results.fault);
    // A note for each node of a type would bury the warnings.
    const bool tells_notes = arguments_.all.empty() || arguments_.details;
    if (tells_notes) {
      const bool is_plain = is_for_a_person_ && !arguments_.has_many_queries();
      for (const std::string& line : results.notes)
        reporter_.note(is_plain ? "Note: " + line : results.query + ": " + line);
    }
    print(results.hits);
    if (tells_notes) std::fflush(stdout);
  }

  /// The hits of one query.
  void print(std::span<const Engine::Hit> hits) {
    const bool is_labelled = arguments_.has_many_queries() || !arguments_.pairs.empty();
    if (arguments_.format == "csv") {
      const bool abstracts = arguments_.search.abstracts;
      if (!std::exchange(has_printed_, true)) fmt::print("{}", csv_header(abstracts));
      for (const Engine::Hit& hit : hits) fmt::print("{}", csv_of(hit, abstracts));
    } else if (!arguments_.format.empty()) {
      for (const Engine::Hit& hit : hits) cited_.push_back(hit.node());
    } else if (!is_for_a_person_) {
      for (const Engine::Hit& hit : hits)
        fmt::print("{}{}\n", is_labelled ? printable(hit.query) + '\t' : "", text_of(hit, detail_));
    } else if (!hits.empty()) {
      if (is_labelled)
        fmt::print("{}For {}:\n", std::exchange(has_printed_, true) ? "\n" : "",
                   printable(hits.front().query));
      fmt::print("{}", terminal_table(hits, terminal_width(), arguments_.details));
    }
  }

  /// A bibliography comes last, so that it has each document once.
  void finish() const {
    if (!cited_.empty()) fmt::print("{}", engine_.bibliography(cited_, arguments_.format));
    if (unanswered_ > 0)
      throw InputError(fmt::format("{} of the {} queries could not be answered", unanswered_, queries_));
  }

 private:
  const Arguments& arguments_;
  const Engine& engine_;
  Reporter& reporter_;
  bool is_for_a_person_ = arguments_.is_for_a_person();
  bool has_printed_ = false;
  std::vector<std::string> cited_;
  bool is_terminal_ = isatty(STDOUT_FILENO) != 0;
  Detail detail_ = arguments_.detail();
  std::int64_t queries_ = 0;
  std::int64_t unanswered_ = 0;
};

void print_pairs(const Arguments& arguments, const Engine& engine, Reporter& reporter) {
  const Engine::Search& search = arguments.search;
  if (search.since || search.before || search.min_links > 0 || search.exclude_linked || search.among ||
      !search.unlike.empty() || !search.relation.empty() || !search.topics.empty() ||
      !search.venues.empty() || !search.institutions.empty())
    throw InputError("--pairs scores every pair of its file, and takes no filter");
  const auto pairs = read_pairs(arguments.pairs, engine, reporter);
  Printer printer(arguments, engine, reporter);
  for (Engine::Hit& hit : engine.score_pairs(pairs, search.rank, search.details, &reporter).hits) {
    if (search.abstracts) hit.abstract = engine.describe(hit.node()).abstract;
    if (arguments.json) {
      fmt::print("{}\n", json_text(json_of_pair(hit)));
    } else {
      printer.print({&hit, 1});
    }
  }
  printer.finish();
}

void check_flags(const Arguments& arguments) {
  if (arguments.each && arguments.nodes.empty() && arguments.nodes_file.empty())
    throw InputError("--each answers each node of --nodes or --node, and neither is given");
  const std::string& format = arguments.format;
  if (!format.empty() && format != "csv" && format != "ris" && format != "bibtex")
    throw InputError(fmt::format("--format must be csv, ris or bibtex, not '{:.40}'", format));
  if (!format.empty() && (arguments.json || arguments.serve))
    throw InputError("--format cannot go with --json or --serve, which print JSON");
}

void run(Arguments arguments) {
  arguments.format = in_small_letters(arguments.format);
  check_flags(arguments);
  const Dataset records = arguments.records.dataset();
  Engine::Search& search = arguments.search;
  search.reason_lines = arguments.is_for_a_person();
  search.details = arguments.details || arguments.json || arguments.serve || search.reason_lines ||
                   arguments.format == "csv";
  const bool has_nodes = !arguments.nodes.empty() || !arguments.nodes_file.empty();
  if (has_nodes) search.about = arguments.text;
  search.since = time_if_given("since", arguments.since);
  search.before = time_if_given("before", arguments.before);
  if (!arguments.among.empty()) search.among = read_candidates(arguments.among);
  const Engine engine(arguments.model, arguments.hardware);
  Console console(stderr);
  if (arguments.serve) {
    engine.prepare_to_search(records, search.rank, &console);
    const SearchDefaults defaults{search, records};
    return answer_json_lines(
        [&](Request& request, Notes& notes) { return answer_search(engine, defaults, request, notes); });
  }
  if (!arguments.pairs.empty()) return print_pairs(arguments, engine, console);
  Printer print(arguments, engine, console);
  if (!arguments.nodes_file.empty()) {
    const Seeds seeds = read_seeds(arguments.nodes_file, engine, console);
    arguments.nodes.insert(arguments.nodes.end(), seeds.like.begin(), seeds.like.end());
    search.unlike.insert(search.unlike.end(), seeds.unlike.begin(), seeds.unlike.end());
  }
  if (!arguments.all.empty()) {
    engine.search_each({.all = arguments.all}, search, std::ref(print), &console);
  } else if (arguments.records.given()) {
    engine.search_records({records}, search, std::ref(print), &console);
  } else if (arguments.each) {
    if (arguments.nodes.empty())
      throw InputError(fmt::format("{} names no node to answer", arguments.nodes_file));
    engine.search_each({.nodes = arguments.nodes}, search, std::ref(print), &console);
  } else if (!has_nodes) {
    print(engine.search_text(arguments.text, search, &console));
  } else {
    print(engine.search_nodes(arguments.nodes, search, &console));
  }
  print.finish();
}

}  // namespace
}  // namespace carl

int main(int argc, char** argv) {
  constexpr std::int64_t kMany = 1'000'000'000;
  carl::Arguments arguments;
  carl::Engine::Search& search = arguments.search;
  carl::Command command("carl_search", "Prints the nodes that best answer a node, a text or new papers.");
  command.add("model", "MODEL", arguments.model, "A folder from carl_train");
  command.require("model");
  command.add_repeated("--node", "TYPE:ID", arguments.nodes,
                       "A node of the model, by its id, name or DOI; several make one query");
  command.add("--nodes", "FILE", arguments.nodes_file,
              "The nodes of one query, one a line; a minus sign before one acts as --unlike");
  command.add("--each", arguments.each, "Makes each node of --nodes or --node a query of its own");
  command.add("--all", "TYPE", arguments.all, "Makes each node of this type a query");
  command.refuse_empty("--all");
  command.add("--text", "TEXT", arguments.text,
              "A few words, an abstract, a person's name or a DOI; beside nodes, the subject of the results");
  arguments.records.add_to(command);
  command.add("--pairs", "FILE", arguments.pairs, "Scores each pair of nodes in a table of two columns");
  command.add("--serve", arguments.serve,
              "Answers JSON lines on standard input; the flags are their defaults");
  command.require_one_of(
      {"--node", "--nodes", "--all", "--text", "--papers", "--edges", "--data", "--pairs", "--serve"});
  command.allow_beside("--text", {"--node", "--nodes"});
  command.add_repeated("--unlike", "TYPE:ID", search.unlike,
                       "A node that results are to be unlike; may be repeated");
  command.add("--type", "TYPE", search.type, "The type of the results; by default, that of the query");
  command.add("--relation", "NAME", search.relation,
              "The relation that is to link the results with the query, where several join their types");
  command.add("-k", search.k, 1, kMany, "How many results; 10 by default");
  command.add("--rank", "NAME", search.rank,
              "learned, by vectors, words and graph together, or cosine, for the exact nearest vectors");
  command.add("--among", "FILE", arguments.among, "Only these candidates: one id or name a line");
  command.add_repeated("--topic", "ID", search.topics,
                       "Only this topic, by its id or label; may be repeated");
  command.add_repeated("--venue", "NAME", search.venues,
                       "Only the papers of this venue, or their authors; may be repeated");
  command.add_repeated("--institution", "NAME", search.institutions,
                       "Only the papers or authors with this affiliation; may be repeated");
  command.add("--min-links", search.min_links, 0, kMany,
              "Only nodes with this many edges, such as an author's papers");
  command.add("--since", "YEAR", arguments.since, "Only nodes that were active in this year or later");
  command.add("--before", "YEAR", arguments.before, "Only nodes that were active before this year");
  command.add("--exclude-linked", search.exclude_linked,
              "Leaves out what the query is linked to: for a submission, its authors and their co-authors");
  command.add("--anonymous", search.anonymous,
              "With --exclude-linked, accepts submissions that name no author");
  command.add(
      "--details", arguments.details,
      "Adds each result's links, last year and reason, and a paper's authors, venue, DOI and citations");
  command.add("--abstracts", search.abstracts, "Adds each result's abstract or text");
  command.add("--format", "NAME", arguments.format,
              "csv for a spreadsheet, or ris or bibtex for a reference manager");
  command.add("--json", arguments.json, "Prints one JSON object a query");
  command.add_device_flags(arguments.hardware);
  return command.run(argc, argv, [&] { carl::run(arguments); });
}
