// The nodes of one type while the tables are read: first those of its own table, then those that edges name.
#pragma once

#include <string>
#include <vector>

#include "core/io/bad_records.h"
#include "core/io/text_file.h"
#include "core/model/network.h"
#include "core/read/tables/time_span.h"

namespace carl::tables {

/// What every table is read with.
struct Reading {
  TimeSpan span;
  BadRecords& bad;
  Reporter& reporter;
  MissingMarks missing{};
  bool keeps_weightless = false;  ///< for an edit, in which such an edge removes others
  bool has_times = false;         ///< whether any table so far has a column of them
};

class NodeList {
 public:
  /// When new records are read, `known` holds the model's nodes of this type; otherwise it is null.
  NodeList(std::string type, const NodeSet* known, int threads);

  /// Before any edge names a node. A type may have several files.
  void read(TextFile& file, const NodeTable& table, Reading& reading);

  /// Empty for a cell that names no node. Throws InputError for one that may or may not, as NA does.
  [[nodiscard]] std::string id_in(std::string_view cell, const Reading& reading) const;

  /// The time of the node at an end of an edge, which may be kNoTime; nothing if that node was left out.
  /// Throws InputError for an id that the type's table should have and has not.
  [[nodiscard]] std::optional<float> time_of(const std::string& id) const;
  /// The row of a node that time_of has accepted, which is added if it is new.
  Row name(const std::string& id);

  /// Adds the type to `network`, with `words` as the numbers of its corpus's words. Returns the final row of
  /// each row that `name` has given.
  std::vector<Row> finish(const Reading& reading, Network& network, TextMap<std::int32_t>& words) &&;

  [[nodiscard]] const std::string& type() const { return type_; }

 private:
  void add(const std::string& id, std::string name, float time);
  void check_repeat(Row row, const std::string& name, float time, const std::string& text) const;
  void report(const NodeSet& kept, Index with_text, Reporter& reporter) const;

  std::string type_;
  bool new_records_;
  TextMap<float, std::string_view> known_times_;
  std::string file_;  ///< empty for a type with no table
  NodeSet nodes_;
  std::vector<bool> named_;  ///< by an edge
  TextMap<Row> rows_;        ///< kNoRow for a node that was left out
  CorpusBuilder texts_;

  Index outside_ = 0, undated_ = 0, repeated_ = 0;
};

}  // namespace carl::tables
