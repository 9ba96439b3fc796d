#include "core/read/tables/edge_layout.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>

#include "core/io/other_formats.h"
#include "core/io/plain_words.h"
#include "core/read/formats/lists.h"
#include "core/read/tables/edge_list.h"
#include "core/read/tables/edge_shapes.h"

namespace carl::tables {
namespace {

/// Names that tell which end a column is, and not its type.
constexpr auto kEndNames = std::to_array<std::array<const char*, 2>>({{"from", "to"},
                                                                      {"source", "target"},
                                                                      {"src", "dst"},
                                                                      {"head", "tail"},
                                                                      {"subject", "object"},
                                                                      {"node1", "node2"},
                                                                      {"id1", "id2"},
                                                                      {"u", "v"},
                                                                      {"origin", "destination"},
                                                                      {"parent", "child"},
                                                                      {"sender", "receiver"},
                                                                      {"citing", "cited"},
                                                                      {"follower", "followee"}});

/// The type that a column's name gives, as "userId" and "from_user" give user. It may be empty.
std::string type_in(const std::string& column) {
  std::string name;
  for (std::string word : split(plain_words(column), " ")) {
    word.erase(word.find_last_not_of("0123456789") + 1);
    if (word.ends_with("id") && (word == "id" || column.ends_with("Id") || column.ends_with("ID")))
      word.resize(word.size() - 2);
    const bool names_end =
        std::ranges::any_of(kEndNames, [&](const auto& ends) { return word == ends[0] || word == ends[1]; });
    if (word.size() > 1 && !names_end && word != "name") name += name.empty() ? word : '_' + word;
  }
  return name.empty() ? name : safe_name(name);
}

bool names_no_end(const std::string& column) {
  return std::ranges::any_of(std::array{"id", "weight", "time", "relation", "predicate"},
                             [&](const char* other) { return same_name(column, other); });
}

class LayoutFinder {
 public:
  LayoutFinder(TextFile& file, const std::string& entry, const EdgeTable& table)
      : file_(file),
        table_(table),
        key_(fmt::format("data.edges.{}.", entry)),
        rows_(look_at_first_rows(file)) {
    columns_ = {{key_ + "columns", {}},
                {key_ + "columns", {}, false, true},
                column_of(key_ + "weight", table.weight, "weight"),
                column_of(key_ + "time", table.time, "time"),
                column_of(key_ + "relation", table.relation)};
    if (!has_types() && table.relation.empty()) columns_[kRelation].names = {"relation", "predicate"};
    for (const std::size_t end : {kFirstEnd, kSecondEnd}) {
      std::vector<std::string>& names = columns_[end].names;
      if (has_types()) names.push_back(end == kFirstEnd ? table.from : table.to);
      for (const auto& pair : kEndNames) names.emplace_back(pair[end]);
      if (!table.columns.empty()) names = {table.columns[end]};
    }
  }

  EdgeLayout find() && {
    EdgeLayout layout{find_header_and_ends(), {}, table_.from, table_.to};
    if (!layout.header.written && table_.weight.empty() && rows_ && rows_->first.size() == 3 &&
        sample(true).holds_weight_attributes(2))
      columns_[kWeight].names = {"3"};
    if (!has_types()) tell_types(layout);
    layout.columns = std::move(columns_);
    return layout;
  }

 private:
  [[nodiscard]] bool has_types() const { return !table_.from.empty(); }

  [[nodiscard]] EdgeSample sample(bool with_first) const {
    if (!rows_) return EdgeSample({});
    std::vector<std::vector<std::string>> rows = rows_->later;
    if (with_first) rows.insert(rows.begin(), rows_->first);
    for (std::vector<std::string>& row : rows) row.resize(rows_->first.size());
    return EdgeSample(std::move(rows));
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw error_at(file_.path(), rows_->bare.lines_above + 1, cause);
  }

  void refuse_matrix(const EdgeSample& rows, std::size_t first_column) const {
    if (!rows.is_matrix(first_column)) return;
    refuse(
        fmt::format("this looks like a matrix, and not a list of edges; in Python, give it as "
                    "edges=scipy.sparse.coo_array(MATRIX). "
                    "If it is a list, name its ends, as with --set {}columns=[{},{}]",
                    key_, first_column + 1, first_column + 2));
  }

  void set_ends(const std::string& first, const std::string& second) {
    columns_[kFirstEnd].names = {first};
    columns_[kSecondEnd].names = {second};
  }

  TableHeader find_header_and_ends() {
    if (is_place(columns_[kFirstEnd]) && is_place(columns_[kSecondEnd])) {
      if (std::optional<TableHeader> header = header_by_places(file_)) return std::move(*header);
    }
    if (!rows_) return header_below_titles();
    TableHeader first{rows_->first, rows_->bare.separator, rows_->bare.lines_above};
    if (has_all(first, columns_)) return first;
    const auto is_header = [&](const TableHeader& row) {
      return !is_comment(row.names[0]) && has_all(row, columns_);
    };
    if (std::optional<TableHeader> header = find_header(file_, is_header)) return std::move(*header);
    if (rows_->comment.size() == first.names.size() && has_all({rows_->comment}, columns_))
      return {rows_->comment, first.separator, first.lines_above, false};
    // Ends that the config has named must be found by those names.
    if (table_.columns.empty()) {
      if (take_ends_from_header()) return first;
      if (rows_->first_is_edge) return take_ends_from_rows();
    }
    return header_below_titles();
  }

  TableHeader header_below_titles() {
    constexpr Index kMostTitleLines = 10;
    TableHeader named = best_header(file_, columns_);
    if (has_all(named, columns_) || !table_.columns.empty()) return named;
    for (Index lines = 1; lines <= kMostTitleLines; ++lines) {
      rows_ = look_at_first_rows(file_, lines);
      if (rows_ && take_ends_from_header())
        return {rows_->first, rows_->bare.separator, rows_->bare.lines_above};
    }
    return named;
  }

  /// For a header whose names say nothing of ends. False if the first row may be none, or the config's types
  /// should be among its names.
  bool take_ends_from_header() {
    std::vector<std::string> names = rows_->first;
    const EdgeSample rows = sample(false);
    const bool has_index = names.size() > 2 && (names[0].empty() || names[0] == "Unnamed: 0");
    if (has_index) {
      refuse_matrix(rows, 1);
      names.erase(names.begin());
    }
    // As pandas and R name columns that have no names.
    const bool is_numbered =
        (names[0] == "0" && names[1] == "1" && (has_index || (rows.width() > 0 && !rows.holds_values(0)))) ||
        (names[0] == "V1" && names[1] == "V2" && (has_index || !rows_->first_is_edge));
    if (!is_numbered) {
      const bool differs =
          std::ranges::any_of(names, names_no_end) ||
          (rows.width() > 0 && (rows.stands_out(names[0], 0) || rows.stands_out(names[1], 1)));
      if (has_types() || !(has_index || (!rows_->first_is_edge && differs))) return false;
      if (names.size() > 2) std::erase_if(names, names_no_end);
      std::vector<std::string> ids = names;
      std::erase_if(ids, [](const std::string& name) { return !loose_name(name).ends_with("id"); });
      if (ids.size() == 2) names = ids;
    }
    if (names.size() < 2 || names[0].empty() || names[1].empty()) return false;
    set_ends(names[0], names[1]);
    return true;
  }

  TableHeader take_ends_from_rows() {
    const EdgeSample rows = sample(true);
    set_ends("1", "2");
    if (rows.width() < 3 || !table_.relation.empty()) {
      if (table_.relation == "2") set_ends("1", "3");
      return rows_->bare;
    }
    refuse_matrix(rows, 0);
    if (rows.starts_with_row_numbers() && table_.weight.empty() && !rows.holds_weight_attributes(2) &&
        rows.overlap(2, 1) > 0) {
      refuse(
          fmt::format("the first column counts the rows, so it may be an index; name the ends with --set "
                      "{0}columns=[2,3] or --set {0}columns=[1,2]",
                      key_));
    }
    const bool has_words = !rows.holds_values(2);
    const bool has_few_seconds = rows.count_distinct(1) * (has_words ? 1 : 4) < rows.count_distinct(2);
    if (has_words && rows.overlap(2, 0) > 0 && rows.overlap(1, 0) == 0 && rows.overlap(1, 2) == 0) {
      set_ends("1", "3");
      columns_[kRelation].names = {"2"};
    } else if (has_few_seconds && table_.weight != "3" && table_.time != "3" &&
               (has_words || rows.overlap(2, 0) > 0.5)) {
      refuse(
          fmt::format("the rows may be triples of a head, a relation and a tail. If so, give --set "
                      "{0}columns=[1,3] --set {0}relation=2, "
                      "and otherwise --set {0}columns=[1,2]",
                      key_));
    }
    return rows_->bare;
  }

  /// The ends are of one type, unless their names differ and no ids show them to be alike.
  void tell_types(EdgeLayout& layout) const {
    layout.from = layout.to = kPlainType;
    const auto places = locate(layout.header, columns_);
    if (places[kFirstEnd].empty() || places[kSecondEnd].empty()) return;
    const std::size_t first = places[kFirstEnd].front();
    const std::size_t second = places[kSecondEnd].front();
    const bool is_triple = !places[kRelation].empty();
    const bool is_ratings = !layout.header.written && layout.header.separator == kTwoColons && !is_triple;
    const std::string from = is_ratings ? "user" : type_in(layout.header.names[first]);
    const std::string to = is_ratings ? "item" : type_in(layout.header.names[second]);
    if (from.empty() || to.empty()) return;
    const EdgeSample rows = sample(false);
    const bool share_ids = std::max(first, second) < rows.width() && !rows.holds_values(first) &&
                           rows.overlap(second, first) > 0.05;
    if (from != to && share_ids) return;
    layout.from = from;
    layout.to = to;
  }

  TextFile& file_;
  const EdgeTable& table_;
  std::string key_;
  std::optional<FirstRows> rows_;
  std::vector<Column> columns_;
};

}  // namespace

EdgeLayout layout_of_edges(TextFile& file, const std::string& entry, const EdgeTable& table) {
  refuse_other_formats(file);
  return LayoutFinder(file, entry, table).find();
}

std::string safe_name(std::string_view text) {
  constexpr std::size_t kLongestStem = 55;
  std::string name;
  for (const unsigned char c : text) {
    if (std::isalnum(c) != 0) name += static_cast<char>(c);
    if (std::isalnum(c) == 0 && !name.empty() && !name.ends_with('_')) name += '_';
  }
  if (name.ends_with('_')) name.pop_back();
  if (!name.empty() && is_ascii(text) && name.size() <= kLongestStem) return name;
  // A checksum stands for what is lost, and is the same in every file.
  const auto sum = crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size());
  return fmt::format("{}_{:08x}", name.substr(name.size() - std::min(name.size(), kLongestStem)), sum);
}

}  // namespace carl::tables
