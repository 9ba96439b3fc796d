#include "core/read/tables/node_list.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "core/read/tables/columns.h"
#include "core/read/tables/spellings.h"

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

bool looks_like_totals(const std::string& id) {
  return same_name(id, "total") || same_name(id, "totals") || same_name(id, "grand total") ||
         same_name(id, "sum");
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

void NodeList::read(TextFile& file, const NodeTable& table, const Reading& reading) {
  file_ = file.path().string();
  const std::string key = fmt::format("data.nodes.{}.", type_);
  std::vector<Column> columns{{key + "id", {table.id.empty() ? "id" : table.id}},
                              {key + "name", {table.name}},
                              {key + "time", {table.time}}};
  for (const std::string& text : table.text) columns.push_back({key + "text", {text}});

  read_columns(file, columns, reading.bad, reading.reporter, [&](std::span<const std::string_view> cells) {
    const std::string id(cells[0]);
    check_id(id);
    const auto time = reading.span.read(cells[2]);
    if (time ? !time->inside : reading.span.limited() && !table.time.empty()) {
      ++(time ? outside_ : undated_);
      if (!known_times_.contains(id)) rows_.try_emplace(id, kNoRow);
    } else if (value_or(rows_, id, kNoRow) != kNoRow) {
      if (repeated_++ == 0) first_repeat_ = id;
    } else {
      add(id, one_line(cells[1]), time ? time->start : kNoTime);
      texts_.add(nodes_.texts.emplace_back(fmt::to_string(fmt::join(cells.subspan(3), "\n"))));
    }
  });
  nodes_.described = std::ssize(nodes_.ids);
  if (nodes_.described > 0 && looks_like_totals(nodes_.ids.back())) {
    reading.reporter.warn(fmt::format(
        "{}: the last row, '{}', is read as a node; remove it if it holds totals", file_, nodes_.ids.back()));
  }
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
  reporter.note(
      fmt::format("Read {} nodes of type {}, {} of them with text", kept.ids.size(), type_, with_text));
  if (!file_.empty()) reporter.note_count(std::ssize(kept.ids) - kept.described, "are only named by edges");
  reporter.note_count(outside_, "rows left out: outside data.since and data.before");
  reporter.note_count(undated_, "rows left out: no time to compare with data.since and data.before");
  reporter.note_count(std::ssize(nodes_.ids) - std::ssize(kept.ids),
                      "rows left out: no time, and no edge within data.since and data.before");
  reporter.note_count(repeated_, "rows left out: an earlier one has the same id");
  if (repeated_ > 0) {
    reporter.warn(fmt::format("{}: the id '{:.80}' has several rows; only the first row with an id is used",
                              file_, first_repeat_));
  }
  if (file_.empty()) {
    for (const std::string_view word : kMissingValues) {
      if (rows_.contains(word))
        reporter.warn(fmt::format(
            "'{}' is read as one node of type {}; leave the cell empty if it means none", word, type_));
    }
    warn_of_spellings(kept.ids, type_, reporter);  // with no table, a slip goes unseen
  } else if (nodes_.described + outside_ + undated_ == 0) {
    reporter.warn(fmt::format("{}: the table has no rows", file_));
  }
}

}  // namespace carl::tables
