#include "eval/test_files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/io/output_file.h"
#include "core/io/permissions.h"
#include "core/text/json.h"
#include "eval/network_files.h"
#include "kernels/error.h"

namespace carl::eval {
namespace {

namespace fs = std::filesystem;

void write_ranking(const Ranking& ranking, const std::vector<NodeSet>& nodes, const fs::path& folder) {
  const auto answer = [&](Row row) { return nodes[ranking.answer_type].ids[row]; };
  std::vector<std::string> lines(ranking.queries.size());
  for (Index i = 0; i < std::ssize(lines); ++i) {
    lines[i] = json_text({{"query", nodes[ranking.asking.type].ids[ranking.queries[i]]},
                          {"right", json_array(ranking.right[i], answer)},
                          {"rivals", json_array(ranking.negatives[i], answer)}});
  }
  write_lines(folder / (ranking.name + ".jsonl"), lines);
}

void write_labelled(const LabelledPairs& labelled, const std::vector<std::string>& ids,
                    const fs::path& path) {
  std::vector<std::string> lines;
  lines.reserve(labelled.pairs.size());
  for (const auto& [a, b] : labelled.pairs)
    lines.push_back(json_text(
        {{"pair", Json::array({ids[a], ids[b]})}, {"linked", std::ssize(lines) < labelled.linked}}));
  write_lines(path, lines);
}

void write_questions(const TestSet& test, const fs::path& folder) {
  fs::create_directory(folder);
  const std::vector<NodeSet>& nodes = test.split.later.nodes;
  for (const Ranking& ranking : test.rankings) write_ranking(ranking, nodes, folder);
  if (!test.link) return;
  write_labelled(test.link->train, nodes[test.link->type].ids, folder / "link.train.jsonl");
  write_labelled(test.link->test, nodes[test.link->type].ids, folder / "link.test.jsonl");
}

}  // namespace

void write_test_set(const TestSet& test, const fs::path& folder, Reporter& reporter) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder)))
    throw InputError(
        fmt::format("{} exists and is not an empty folder; choose another --out", folder.string()));
  const ScratchFolder scratch(folder);

  const auto write = test.split.is_bibliography() ? write_papers : write_tables;
  write(test.split.past, scratch.path(), "past");
  if (test.new_texts.types.nodes() > 0) write(test.new_texts, scratch.path(), "new");
  if (test.first_year.types.nodes() > 0) write(test.first_year, scratch.path(), "new_authors");
  write_questions(test, scratch.path() / "questions");

  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(scratch.path()))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  for (const std::string& name : names) replace_file(scratch.path() / name, folder / name);
  for (const std::string& note : test.notes) reporter.note(note);
  reporter.note(fmt::format("Wrote to {}: {}", folder.string(), fmt::join(names, ", ")));
}

}  // namespace carl::eval
