#include "core/read/tables/node_list.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <ranges>

#include "core/io/other_formats.h"
#include "core/read/tables/columns.h"
#include "core/read/tables/edge_list.h"
#include "core/read/tables/spellings.h"
#include "core/text/strings.h"

namespace carl::tables {
namespace {

bool is_control(unsigned char c) {
  return c < ' ' || c == 0x7F;
}

/// Ids are written one to a line, and are never changed.
void check_id(std::string_view id) {
  if (id.empty()) throw InputError("the id is empty");
  if (std::ranges::any_of(id, is_control))
    throw InputError("an id may not hold a line break, a tab or another control character");
}

bool is_missing(std::string_view cell) {
  return std::ranges::count(kMissingValues, cell) > 0;
}

}  // namespace

NodeList::NodeList(std::string type, const NodeSet* known, int threads)
    : type_(std::move(type)), new_records_(known != nullptr), texts_(threads) {
  for (std::size_t row = 0; new_records_ && row < known->ids.size(); ++row)
    known_times_.emplace(known->ids[row], known->times[row]);
}

void NodeList::add(const std::string& id, std::string name, float time) {
  check_node_count(std::ssize(nodes_.ids) + 1);
  rows_[id] = static_cast<Row>(nodes_.ids.size());
  nodes_.add(id, std::move(name), time);
  named_.push_back(false);
}

void NodeList::read(TextFile& file, const NodeTable& table, Reading& reading) {
  enum : std::size_t { kId, kName, kNodeTime, kTexts };
  file_ += (file_.empty() ? "" : " or ") + file.path().string();
  const std::string key = fmt::format("data.nodes.{}.", type_);
  std::vector<Column> columns{{key + "id", {table.id.empty() ? "id" : table.id}},
                              column_of(key + "name", table.name),
                              column_of(key + "time", table.time, "time")};
  for (const std::string& text : table.text) columns.push_back({key + "text", {text}});
  refuse_other_formats(file);
  const std::optional<TableHeader> numbered = is_place(columns[kId]) ? header_by_places(file) : std::nullopt;
  const TableHeader header = numbered ? *numbered : best_header(file, columns);
  const bool has_times = !locate(header, columns)[kNodeTime].empty();
  reading.has_times |= has_times;

  const auto value_in = [&](std::string_view cell) {
    return reading.missing != MissingMarks::id && is_missing(cell) ? "" : cell;
  };
  read_columns(
      file, header, columns, reading.bad, reading.reporter, [&](std::span<const std::string_view> cells) {
        const std::string id = id_in(cells[kId], reading);
        check_id(id);
        const auto time = read_cell(columns[kNodeTime], [&] { return reading.span.read(cells[kNodeTime]); });
        if (time ? !time->inside : reading.span.limited() && has_times) {
          ++(time ? outside_ : undated_);
          if (!known_times_.contains(id)) rows_.try_emplace(id, kNoRow);
          return;
        }
        std::string name = one_line(value_in(cells[kName]));
        std::string text =
            fmt::to_string(fmt::join(cells.subspan(kTexts) | std::views::transform(value_in), "\n"));
        const float start = time ? time->start : kNoTime;
        if (const Row earlier = value_or(rows_, id, kNoRow); earlier != kNoRow) {
          check_repeat(earlier, name, start, text);
          ++repeated_;
          return;
        }
        add(id, std::move(name), start);
        texts_.add(nodes_.texts.emplace_back(std::move(text)));
      });
  nodes_.described = std::ssize(nodes_.ids);
}

void NodeList::check_repeat(Row row, const std::string& name, float time, const std::string& text) const {
  const auto refuse = [&](std::string_view what) {
    throw InputError(
        fmt::format("an earlier row has the id '{:.80}' too, with another {}; give each {} one row",
                    nodes_.ids[row], what, type_));
  };
  if (!name.empty() && name != nodes_.names[row]) refuse("name");
  if (!std::isnan(time) && time != nodes_.times[row]) refuse("time");
  if (!trim(text).empty() && text != nodes_.texts[row]) refuse("text");
}

std::string NodeList::id_in(std::string_view cell, const Reading& reading) const {
  if (!is_missing(cell) || reading.missing == MissingMarks::id || known_times_.contains(cell))
    return std::string(cell);
  if (reading.missing == MissingMarks::empty) return {};
  throw InputError(fmt::format(
      "'{}' may be an id or stand for none; give --set data.missing=id or --set data.missing=empty", cell));
}

std::optional<float> NodeList::time_of(const std::string& id) const {
  if (const auto found = rows_.find(id); found != rows_.end())
    return found->second == kNoRow ? std::nullopt : std::optional(nodes_.times[found->second]);
  check_id(id);
  if (!file_.empty() && !new_records_)
    throw InputError(fmt::format("the {} '{:.80}' has no row in {}", type_, id, file_));
  return value_or(known_times_, id, kNoTime);
}

Row NodeList::name(const std::string& id) {
  if (!rows_.contains(id)) add(id, "", *time_of(id));
  const Row row = rows_[id];
  named_[row] = true;
  return row;
}

std::vector<Row> NodeList::finish(const Reading& reading, Network& network, TextMap<std::int32_t>& words) && {
  const Corpus own = std::move(texts_).finish();
  std::vector<std::int32_t> numbers(own.words.size(), -1);
  Corpus& corpus = network.corpus;
  NodeSet& kept = network.nodes.emplace_back();
  std::vector<Row> final_rows(nodes_.ids.size(), kNoRow);
  Index with_text = 0;
  for (Row row{}; row < std::ssize(final_rows); ++row) {
    // A node with no time is dated by its edges. To keep it without any would show that it comes later.
    if (reading.span.limited() && std::isnan(nodes_.times[row]) && !named_[row]) continue;
    final_rows[row] = static_cast<Row>(kept.ids.size());
    kept.add(std::move(nodes_.ids[row]), std::move(nodes_.names[row]), nodes_.times[row]);
    if (row < nodes_.described) {
      ++kept.described;
      kept.texts.push_back(std::move(nodes_.texts[row]));
      with_text += own.texts[row].empty() ? 0 : 1;
      for (const std::int32_t word : own.texts[row]) {
        if (numbers[word] < 0) {
          const auto [entry, added] = words.try_emplace(own.words[word], words.size());
          if (added) corpus.words.push_back(own.words[word]);
          numbers[word] = entry->second;
        }
        corpus.texts.values.push_back(numbers[word]);
      }
    }
    corpus.texts.end_list();
  }
  kept.complete_columns();
  network.types.add(type_, std::ssize(kept.ids));
  report(kept, with_text, reading.reporter);
  return final_rows;
}

void NodeList::report(const NodeSet& kept, Index with_text, Reporter& reporter) const {
  reporter.note(fmt::format("Read {} of type {}, {} of them with text", counted(std::ssize(kept.ids), "node"),
                            type_, with_text));
  if (!file_.empty())
    reporter.note_count(std::ssize(kept.ids) - kept.described, "is", "are", "only named by edges");
  reporter.note_count(outside_, "row", "rows", "left out: outside data.since and data.before");
  reporter.note_count(undated_, "row", "rows",
                      "left out: no time to compare with data.since and data.before");
  reporter.note_count(std::ssize(nodes_.ids) - std::ssize(kept.ids), "row", "rows",
                      "left out: no time, and no edge within data.since and data.before");
  reporter.note_count(repeated_, "row", "rows", "left out: an earlier one has the same id and values");
  if (file_.empty()) {
    warn_of_spellings(kept.ids, type_, reporter);  // with no table, a slip goes unseen
  } else if (nodes_.described + outside_ + undated_ == 0) {
    reporter.warn(fmt::format("{}: the table has no rows", file_));
  }
}

}  // namespace carl::tables
