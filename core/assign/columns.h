// Finds the columns of a chair's tables, which every conference system names in its own way.
#pragma once

#include <algorithm>
#include <ranges>

#include "core/io/table.h"

namespace carl {

/// The columns that have any of some names.
class Columns {
 public:
  /// The names have bars between them, and the best comes first. One that starts with * may be any part of a
  /// column's name, unless that has a colon, as "topic: max-flow" does.
  /// Such a part does not count in a name that also holds one of the words of `unless`.
  Columns(const TableHeader& header, std::string_view names,
          std::initializer_list<std::string_view> unless = {}) {
    for (const auto part : std::views::split(names, '|')) {
      const std::string name(part.begin(), part.end());
      for (std::size_t column = 0; column < header.names.size(); ++column) {
        const std::string& heading = header.names[column];
        const auto holds = [&](std::string_view word) {
          return loose_name(heading).find(word) != std::string::npos;
        };
        bool fits = name == "#" ? heading == name : loose_name(heading) == loose_name(name);
        if (name[0] == '*')
          fits = holds(name.substr(1)) && heading.find(": ") == std::string::npos &&
                 std::ranges::none_of(unless, holds);
        if (fits && !has(column)) places_.push_back(column);
      }
    }
  }

  [[nodiscard]] bool empty() const { return places_.empty(); }
  [[nodiscard]] bool has(std::size_t column) const { return std::ranges::count(places_, column) > 0; }
  [[nodiscard]] std::span<const std::size_t> places() const { return places_; }
  /// The row's cells that hold a value.
  [[nodiscard]] std::vector<std::string> all(const Table& table) const {
    std::vector<std::string> cells;
    for (const std::size_t place : places_) {
      const std::string_view cell = table.cell(place);
      if (!cell.empty() && std::ranges::count(kMissingValues, cell) == 0) cells.emplace_back(cell);
    }
    return cells;
  }
  /// The first of those as one line, or an empty string.
  [[nodiscard]] std::string first(const Table& table) const {
    const std::vector<std::string> cells = all(table);
    return cells.empty() ? "" : one_line(cells.front());
  }

 private:
  std::vector<std::size_t> places_;
};

/// The columns that say who a member is.
struct PersonColumns {
  explicit PersonColumns(const TableHeader& header)
      : whole(header, "full name|reviewer name|member name|name|reviewer|reviewers|pc member|member|user"),
        given(header, "first|first name|given name|given|forename"),
        middle(header, "middle name|middle initial|middle initial (optional)"),
        surname(header, "last|last name|family name|surname"),
        email(header, "email|email address|reviewer email|mail|*email",
              {"domain", "author", "sent", "verif"}) {}

  [[nodiscard]] bool empty() const { return whole.empty() && surname.empty() && email.empty(); }
  [[nodiscard]] std::string name(const Table& table) const {
    std::string name;
    for (const Columns* part : {&given, &middle, surname.empty() ? &whole : &surname})
      name = one_line((name += ' ') += part->first(table));
    return name.empty() ? whole.first(table) : name;
  }

  Columns whole, given, middle, surname, email;
};

}  // namespace carl
