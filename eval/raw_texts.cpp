#include "eval/raw_texts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/read/papers/aliases.h"
#include "core/read/papers/filter.h"
#include "core/read/papers/formats.h"
#include "core/read/tables/columns.h"
#include "core/read/tables/time_span.h"

namespace carl::eval {
namespace {

// As in the readers, the first record with an id that passes the filters is the one that counts.

void read_abstracts(const Config::Data& data, TextById& texts) {
  Reporter quiet;
  BadRecords bad(data.skip_bad);
  Aliases aliases(data.aliases);
  Filter filter(data);
  const auto add = [&](Paper& paper, Index) {
    aliases.apply(paper);
    if (filter.keeps(paper)) texts.try_emplace(paper.id, std::move(paper.abstract));
  };
  for (const std::filesystem::path& path : data.papers) {
    TextFile file(path);
    read_papers({file, bad, quiet, add}, data.columns);
  }
}

void read_cells(const Config::Data& data, const NodeTable& table, TextById& texts) {
  std::vector<tables::Column> columns{{"", {table.id.empty() ? "id" : table.id}}, {"", {table.time}}};
  for (const std::string& text : table.text) columns.push_back({"", {text}});
  Reporter quiet;
  BadRecords bad(data.skip_bad);
  const tables::TimeSpan span(data);
  TextFile file(table.file);
  tables::read_columns(file, columns, bad, quiet, [&](std::span<const std::string_view> cells) {
    const auto time = span.read(cells[1]);
    if (time ? time->inside : !span.limited() || table.time.empty())
      texts.try_emplace(std::string(cells[0]), fmt::to_string(fmt::join(cells.subspan(2), "\n")));
  });
}

}  // namespace

std::vector<TextById> read_raw_texts(const Split& split) {
  const NodeTypes& types = split.past.types;
  std::vector<TextById> texts(types.size());
  // The past goes first, so that an id which is used twice never gets a later record's text.
  for (const Config::Data* data : {&split.data, &split.whole_data}) {
    if (split.is_bibliography()) read_abstracts(*data, texts[types.find("paper")]);
    for (const auto& [type, table] : data->nodes) read_cells(*data, table, texts[types.find(type)]);
  }
  return texts;
}

}  // namespace carl::eval
