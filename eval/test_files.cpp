#include "eval/test_files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/io/output_file.h"
#include "core/io/quoting.h"
#include "eval/network_files.h"
#include "kernels/error.h"

namespace carl::eval {
namespace {

namespace fs = std::filesystem;

/// By type and row, as JSON strings.
using QuotedIds = std::vector<std::vector<std::string>>;

std::string list_of(std::span<const Row> rows, const std::vector<std::string>& ids) {
  std::string list = "[";
  for (const Row row : rows) list.append(list.size() > 1 ? "," : "").append(ids[row]);
  return list + ']';
}

void write_ranking(const Ranking& ranking, const QuotedIds& ids, const fs::path& folder) {
  std::vector<std::string> lines(ranking.queries.size());
  for (Index i = 0; i < std::ssize(lines); ++i) {
    lines[i] =
        fmt::format(R"({{"query":{},"right":{},"rivals":{}}})", ids[ranking.asking.type][ranking.queries[i]],
                    list_of(ranking.right[i], ids[ranking.answer_type]),
                    list_of(ranking.rivals[i], ids[ranking.answer_type]));
  }
  write_lines(folder / (ranking.name + ".jsonl"), lines);
}

void write_labelled(const LabelledPairs& labelled, const std::vector<std::string>& ids,
                    const fs::path& path) {
  std::vector<std::string> lines;
  lines.reserve(labelled.pairs.size());
  for (const auto& [a, b] : labelled.pairs)
    lines.push_back(fmt::format(R"({{"pair":[{},{}],"linked":{}}})", ids[a], ids[b],
                                std::ssize(lines) < labelled.linked));
  write_lines(path, lines);
}

void write_questions(const TestSet& test, const fs::path& folder) {
  fs::create_directory(folder);
  QuotedIds ids;
  for (const NodeSet& nodes : test.split.later.nodes)
    std::ranges::transform(nodes.ids, std::back_inserter(ids.emplace_back()), json_string);
  for (const Ranking& ranking : test.rankings) write_ranking(ranking, ids, folder);
  if (!test.link) return;
  write_labelled(test.link->train, ids[test.link->type], folder / "link.train.jsonl");
  write_labelled(test.link->test, ids[test.link->type], folder / "link.test.jsonl");
}

}  // namespace

void write_test_set(const TestSet& test, const fs::path& folder, Reporter& reporter) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder)))
    throw InputError(
        fmt::format("{} exists and is not an empty folder; choose another --out", folder.string()));
  const ScratchFolder scratch(folder);
  const std::vector<TextById> texts = read_raw_texts(test.split);
  const auto write = test.split.is_bibliography() ? write_papers : write_tables;
  write(test.split.past, texts, scratch.path(), "past");
  if (test.new_texts.types.nodes() > 0) write(test.new_texts, texts, scratch.path(), "new");
  if (test.first_year.types.nodes() > 0) write(test.first_year, texts, scratch.path(), "new_authors");
  write_questions(test, scratch.path() / "questions");

  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(scratch.path()))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  for (const std::string& name : names) fs::rename(scratch.path() / name, folder / name);
  for (const std::string& note : test.notes) reporter.note(note);
  reporter.note(fmt::format("Wrote to {}: {}", folder.string(), fmt::join(names, ", ")));
}

}  // namespace carl::eval
