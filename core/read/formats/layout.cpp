#include "core/read/formats/layout.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/io/table.h"
#include "core/read/formats/column_words.h"

namespace carl {
namespace {

template <class Visit>
void each_part(std::string_view text, char separator, Visit visit) {
  for (const auto part : std::views::split(text, separator))
    visit(std::string_view(part.begin(), part.end()));
}

std::string key_name(std::string_view key) {
  return key == "#" ? "#" : loose_name(key);
}

class RecordKeys {
 public:
  explicit RecordKeys(std::span<const std::string_view> keys) : keys_(keys) {
    constexpr std::size_t kLongestKey = 256;
    for (std::size_t key = 0; key < keys.size(); ++key)
      places_.emplace(key_name(keys[key].substr(0, kLongestKey)), key);
    places_.erase("");
  }

  /// Calls visit(key, whether it is spelt exactly so).
  template <class Visit>
  void each(std::string_view name, const Visit& visit) const {
    for (auto [entry, end] = places_.equal_range(key_name(name)); entry != end; ++entry)
      visit(entry->second, keys_[entry->second] == name);
  }

  /// Those whose words fit the field, the best first.
  [[nodiscard]] std::vector<std::string_view> named_for(Field field) const {
    std::map<std::pair<ColumnFit, std::string_view>, std::string_view> by_fit;
    for (const auto& [name, key] : places_) {
      if (const std::optional<ColumnFit> fit = column_fit(field, name)) by_fit[{*fit, name}] = name;
    }
    const auto names = std::views::values(by_fit);
    return {names.begin(), names.end()};
  }

  /// The places of those that hold the part, other than the reviewers' own.
  [[nodiscard]] std::vector<std::size_t> holding(std::string_view part) const {
    std::vector<std::size_t> found;
    for (const auto& [name, key] : places_) {
      const std::string stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
      const std::string marked = stem == name ? name : stem + '#';
      if (marked.find(part) != std::string::npos && name.find("review") == std::string::npos)
        found.push_back(key);
    }
    return found;
  }

  [[nodiscard]] bool show(std::string_view signs) const {
    bool any = signs.empty();
    each_part(signs, '|', [&](std::string_view together) {
      bool all = true;
      each_part(together, '+', [&](std::string_view sign) {
        bool found = false;
        each(sign.substr(sign[0] == '=' ? 1 : 0),
             [&](std::size_t, bool exact) { found |= exact || sign[0] != '='; });
        all &= found != (sign[0] == '!');
      });
      any |= all;
    });
    return any;
  }

 private:
  std::span<const std::string_view> keys_;
  std::multimap<std::string, std::size_t> places_;
};

/// Adds a slot for each key of a record that goes by a given name. Names that are given earlier rank first.
class SlotFinder {
 public:
  SlotFinder(const RecordKeys& record, std::span<const std::string_view> keys, const Dialect& dialect,
             std::vector<Slot>& slots)
      : record_(record), keys_(keys), dialect_(dialect), slots_(slots) {}

  void add(std::string_view name, Slot slot) {
    rank_ += 2;
    const auto enter = [&](std::size_t key, bool exact) {
      slot.key = key;
      slot.rank = rank_ + (exact ? 0 : 1);
      slots_.push_back(slot);
    };
    record_.each(name, enter);
    if (const std::size_t stop = name.find('.'); stop != std::string_view::npos) {
      slot.path = name.substr(stop + 1);
      record_.each(name.substr(0, stop), enter);
    }
  }

  /// `names` is written as in Dialect::keys.
  void add_each(Field field, std::string_view names) {
    bool is_first = true;
    each_part(names, '|', [&](std::string_view name) {
      if (name == "*") {
        add_by_their_words(field, names.substr(0, names.find('|')));
      } else if (name.starts_with('~')) {
        add_holding(field, name.substr(1));
      } else {
        add_named(field, name, std::exchange(is_first, false));
      }
    });
  }

 private:
  void add_by_their_words(Field field, std::string_view usual_name) {
    for (const std::string_view found : record_.named_for(field)) {
      if (found != key_name(usual_name)) add(found, {.field = field});
    }
  }

  void add_holding(Field field, std::string_view part) {
    for (const std::size_t key : record_.holding(part)) {
      if (std::ranges::count(slots_, key, &Slot::key) == 0) add(keys_[key], {.field = field});
    }
  }

  void add_named(Field field, std::string_view name, bool is_usual_name) {
    const std::size_t end = std::min(name.find_first_of("<>@"), name.size());
    const std::string_view rest = name.substr(end);
    const bool names_source = rest.starts_with('@');
    add(name.substr(0, end), {.field = field,
                              .mark = names_source ? "" : rest,
                              .source = names_source ? rest.substr(1) : dialect_.paper_ids,
                              .sure = is_usual_name && field < Field::subtitle});
  }

  const RecordKeys& record_;
  std::span<const std::string_view> keys_;
  const Dialect& dialect_;
  std::vector<Slot>& slots_;
  int rank_ = 0;
};

}  // namespace

void check_field_names(const ColumnNames& columns) {
  for (const auto& [field, column] : columns) {
    if (std::ranges::count(kFieldNames, field) > 0) continue;
    throw InputError(fmt::format("data.columns: a paper has no field '{}'; the fields are {}", field,
                                 fmt::join(kFieldNames, ", ")));
  }
}

Layout::Layout(std::span<const Dialect> dialects, std::span<const std::string_view> keys,
               const Wanted& wanted)
    : dialect(&dialects.back()) {
  const RecordKeys record(keys);
  dialect = &*std::ranges::find_if(dialects.begin(), dialects.end() - 1,
                                   [&](const Dialect& each) { return record.show(each.signs); });
  SlotFinder finder(record, keys, *dialect, slots);
  for (const auto& [field, name] : wanted.columns) {
    finder.add(name,
               {.field = static_cast<Field>(std::ranges::find(kFieldNames, field) - kFieldNames.begin()),
                .source = dialect->paper_ids,
                .sure = true});
  }
  std::vector owners{dialect};
  if (dialect->has_plain_keys) owners.push_back(&plain_dialect());
  if (wanted.submissions) owners.push_back(&submission_keys());
  for (const Dialect* owner : owners) {
    for (const auto& [field, names] : owner->keys) {
      if (owner != dialect && field == Field::citation) continue;  // a database's Source is its own name
      if (wanted.submissions && field >= Field::affiliations && owner != &submission_keys()) continue;
      finder.add_each(field, names);
    }
  }
  std::ranges::stable_sort(slots, {}, [](const Slot& slot) { return std::pair(slot.field, slot.rank); });
}

const Slot* Layout::best(Field field) const {
  const auto found = std::ranges::find(slots, field, &Slot::field);
  return found == slots.end() ? nullptr : &*found;
}

}  // namespace carl
