#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/read/formats/fields.h"
#include "core/read/formats/lists.h"
#include "core/read/formats/reading.h"
#include "encoder/tokeniser.h"

namespace carl {
namespace {

/// Parses the text from one line that opens an entry up to the next such line. An entry with a brace too many
/// therefore costs no other.
class BibtexParser {
 public:
  explicit BibtexParser(Reading& reading) : reading_(reading) {}

  void parse(std::string_view text, Index line, bool last) {
    for (rest_ = text; skip_to_entry();) {
      const std::size_t passed = text.size() - rest_.size();
      line += std::ranges::count(text.substr(0, passed), '\n');
      text.remove_prefix(passed);
      try {
        entry(line);
      } catch (const InputError& error) {
        if (last && rest_.empty())
          throw error_at(reading_.file().path(), line,
                         "the file is cut short: the entry that starts here is not closed");
        reading_.reject(line, error.what());
        continue;
      }
      if (!cells_) continue;
      if (skip_blanks(); is_field(rest_))
        cells_->fault = fmt::format("a closing brace too many ends the entry before '{}'", excerpt(rest_));
      if (parent_.empty()) {
        reading_.add(*std::exchange(cells_, {}));
      } else {
        children_.emplace_back(std::exchange(parent_, {}), *std::exchange(cells_, {}));
      }
    }
  }

  /// Entries whose crossref or xdata may give their venue or year have waited, as that entry comes after
  /// them.
  void finish() {
    for (auto& [key, child] : children_) {
      for (const std::string& one : split(key, ",")) {
        const auto parent = parents_.find(one);
        if (parent == parents_.end()) continue;
        if (child[Field::venue].empty()) child[Field::venue] = parent->second.first;
        if (child[Field::year].empty()) child[Field::year] = parent->second.second;
      }
      reading_.add(std::move(child));
    }
  }

 private:
  static bool is_field(std::string_view text) {
    const std::size_t sign = text.substr(0, 80).find_first_of("=@");
    return sign != std::string_view::npos && text[sign] == '=' &&
           trim(text.substr(sign + 1)).starts_with('{');
  }

  void skip_blanks() {
    while (!rest_.empty() && (rest_[0] == '%' || trim(rest_.substr(0, 1)).empty()))
      rest_.remove_prefix(rest_[0] == '%' ? std::min(rest_.find('\n'), rest_.size()) : 1);
  }

  [[nodiscard]] bool has_field_soon() const {
    constexpr std::size_t kLongestOpening = 256;
    return rest_.substr(0, kLongestOpening).find('=') != std::string_view::npos;
  }

  /// Text between entries is a comment. False if there is no further entry.
  bool skip_to_entry() {
    bool opens_line = true;
    while (!rest_.empty()) {
      // An entry whose brace is missing is a bad record, and no comment.
      if (rest_.starts_with('@') && (opens_bibtex_entry(rest_) || (opens_line && has_field_soon())))
        return true;
      opens_line = rest_[0] == '\n' || (opens_line && trim(rest_.substr(0, 1)).empty());
      rest_.remove_prefix(rest_[0] == '%' ? std::min(rest_.find('\n'), rest_.size()) : 1);
    }
    return false;
  }

  bool accept(char c) {
    skip_blanks();
    const bool found = rest_.starts_with(c);
    rest_.remove_prefix(found ? 1 : 0);
    return found;
  }

  std::string_view until(std::string_view stops) {
    const std::string_view text = rest_.substr(0, rest_.find_first_of(stops));
    rest_.remove_prefix(text.size());
    return trim(text);
  }

  /// Up to the closing brace or quote that stands outside all inner braces.
  std::string_view delimited(char closing) {
    int depth = 0;
    for (std::size_t at = 0; at < rest_.size(); ++at) {
      const char c = rest_[at];
      if (c == closing && depth == 0) {
        const std::string_view text = rest_.substr(0, at);
        rest_.remove_prefix(at + 1);
        return text;
      }
      // BibTeX counts even an escaped brace, and takes an umlaut for a closing quote, but files have both.
      if (c == '\\' && rest_.substr(at + 1, 2) != "},") ++at;
      if (c == '{') ++depth;
      if (c == '}') --depth;
    }
    rest_ = {};
    throw InputError("a brace or a quote that opens a value is not closed");
  }

  /// Texts, numbers and macros, with # between them. A macro that is not defined stands for its own name.
  std::string value() {
    std::string text;
    do {
      if (accept('{')) {
        text += delimited('}');
      } else if (accept('"')) {
        text += delimited('"');
      } else {
        const std::string word(until(",#})\n"));
        const auto macro = macros_.find(word);
        if (macro != macros_.end()) expanded_ += macro->second.size();
        if (expanded_ > kMaxLineBytes)
          throw InputError(fmt::format("its macros pass the limit of {} MB", kMaxLineBytes >> 20));
        text += macro == macros_.end() ? word : macro->second;
      }
    } while (accept('#'));
    return text;
  }

  /// Up to the bracket that closes the entry.
  void read_fields(char closing, std::vector<std::string_view>& keys, std::vector<std::string>& values) {
    if (const std::size_t end = rest_.find_first_of(",=}");
        end != std::string_view::npos && rest_[end] != '=') {
      keys.emplace_back("entry key");
      values.emplace_back(until(",}"));
    }
    while (!accept(closing)) {
      if (accept(',')) continue;
      keys.push_back(until("=,{}\""));
      if (!accept('='))
        throw InputError(fmt::format("a field needs a name and =, and this is '{}'", excerpt(keys.back())));
      values.push_back(value());
      if (keys.size() > kMaxColumns)
        throw InputError(fmt::format("an entry may have {} fields at most", kMaxColumns));
    }
  }

  void define_macros(std::span<const std::string_view> names, std::span<const std::string> values) {
    constexpr std::size_t kLongestMacro = 4096;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (values[i].size() > kLongestMacro)
        throw InputError(fmt::format("a macro may have {} bytes at most", kLongestMacro));
      macros_[std::string(names[i])] = values[i];
    }
  }

  void entry(Index line) {
    const bool is_opened = opens_bibtex_entry(rest_);
    const std::string_view type = trim(until(is_opened ? "{(" : " \n").substr(1));
    if (same_name(type, "comment") && !is_opened) return;
    if (!is_opened)
      throw InputError(fmt::format("an entry needs a brace after its type, @{}", excerpt(type)));
    const char closing = rest_[0] == '{' ? '}' : ')';
    rest_.remove_prefix(1);
    if (same_name(type, "comment") || same_name(type, "preamble")) return;
    expanded_ = 0;
    std::vector<std::string_view> keys;
    std::vector<std::string> values;
    read_fields(closing, keys, values);
    if (same_name(type, "string")) return define_macros(keys, values);
    if (same_name(type, "set") || same_name(type, "IEEEtranBSTCTL"))
      return reading_.keys().pass_over("the entries @" + fold(type));
    const Layout& layout = reading_.keys().layout_of(bibtex_dialects(), keys);
    cells_ = Cells{.dialect = layout.dialect, .line = line};
    for (const Slot& slot : layout.slots) {
      if (!cells_->has(slot.field)) cells_->offer(slot, std::string(trim(values[slot.key])));
    }
    const Cells& cells = *cells_;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if ((same_name(keys[i], "crossref") || same_name(keys[i], "xdata")) &&
          !(cells.has(Field::venue) && cells.has(Field::year)))
        parent_ = values[i];
    }
    const bool is_shared_data = same_name(type, "xdata");
    if (!keys.empty() && (is_shared_data || same_name(type, "proceedings") || same_name(type, "book") ||
                          same_name(type, "collection")))
      parents_[values[0]] = {cells[cells.has(Field::venue) ? Field::venue : Field::title],
                             cells[Field::year]};
    if (!is_shared_data) return;
    cells_.reset();
    parent_.clear();
    reading_.keys().pass_over("the entries @xdata");
  }

  Reading& reading_;
  std::map<std::string, std::string, NameOrder> macros_;
  std::map<std::string, std::pair<std::string, std::string>, NameOrder> parents_;  ///< their venues and years
  std::vector<std::pair<std::string, Cells>> children_;  ///< after their parents' keys
  std::string parent_;                                   ///< of the entry in `cells_`
  std::string_view rest_;
  std::optional<Cells> cells_;
  std::size_t expanded_ = 0;
};

}  // namespace

bool opens_bibtex_entry(std::string_view text) {
  constexpr std::size_t kLongestOpening = 256;
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-";
  text = trim(text.substr(0, kLongestOpening));
  if (!text.starts_with('@')) return false;
  text = trim(text.substr(1));
  // Semantic Scholar writes a list of types, as in @['JournalArticle', 'Review']{.
  const std::size_t end = text.starts_with('[') ? text.find(']') + 1 : text.find_first_not_of(kLetters);
  if (end == 0 || end == std::string_view::npos) return false;
  const std::string_view rest = trim(text.substr(end));
  if (!rest.starts_with('(')) return rest.starts_with('{');
  // A key or a macro's name follows, as against "@name (a remark)" in an abstract.
  const std::size_t stop = rest.find_first_of(",=)");
  return text[end] == '(' || (stop != std::string_view::npos && rest[stop] != ')' &&
                              trim(rest.substr(1, stop - 1)).find(' ') == std::string_view::npos);
}

std::string_view read_bibtex(Reading& reading) {
  BibtexParser parser(reading);
  std::string text;
  Index start = 1;
  while (const auto line = reading.next_line()) {
    if (opens_bibtex_entry(*line)) {
      parser.parse(std::exchange(text, {}), start, false);
      start = reading.file().line();
    }
    text += *line;
    text += '\n';
    reading.check_size(start, text.size());
  }
  parser.parse(text, start, true);
  parser.finish();
  return "BibTeX";
}

}  // namespace carl
