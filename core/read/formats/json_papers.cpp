#include <fmt/format.h>
#include <simdjson.h>

#include <cmath>
#include <ranges>

#include "core/io/frame_files.h"
#include "core/read/formats/fields.h"
#include "core/read/formats/json_text.h"
#include "core/read/formats/lists.h"
#include "core/read/formats/nested_value.h"
#include "sampler/interruption.h"
#include "sampler/parallel.h"
#include "sampler/ragged.h"
#include "sampler/schema.h"

namespace carl {
namespace {

using Element = NestedValue;
/// Empty where the field is absent or null.
using Found = std::optional<Element>;

[[noreturn]] void reject(std::string_view field, std::string_view wanted, Element value) {
  throw InputError(fmt::format("\"{}\" must be {}, not {:.60}", field, wanted, value.written()));
}

Element parse(simdjson::dom::parser& parser, std::string_view text) {
  simdjson::dom::element value;
  const auto error = parser.parse(text.data(), text.size()).get(value);
  if (error && parser.parse(mend_json(text)).get(value))
    throw InputError(fmt::format("not valid JSON ({})", simdjson::error_message(error)));
  return Element(value);
}

/// The last member of this name, in any letter case.
Found member(const Found& parent, std::string_view name) {
  Found found;
  if (!parent) return found;
  parent->each_member([&](std::string_view key, Element value) {
    if (same_name(trim(key), name) && !value.is_null()) found = value;
  });
  return found;
}

/// The member with exactly this name, even if it is null.
Found exact_member(Element parent, std::string_view name) {
  Found found;
  parent.each_member([&](std::string_view key, Element value) {
    if (key == name) found = value;
  });
  return found;
}

/// Without the object in which mongoexport or OpenReview has wrapped it.
Element unwrap(Element value) {
  if (!value.is_object()) return value;
  for (const char* wrapper : {"$oid", "$numberInt", "$numberLong", "value"}) {
    if (const Found inner = exact_member(value, wrapper)) return *inner;
  }
  return value;
}

/// Semantic Scholar's pages of citations and of references have each paper in an object of its own.
Element unwrapped_paper(Element value) {
  for (const char* wrapper : {"citingPaper", "citedPaper"}) {
    if (const Found inner = exact_member(value, wrapper)) return *inner;
  }
  return value;
}

/// Null, or an object of nulls, as an API gives for a paper that it does not know.
bool is_blank(Element record) {
  bool has_value = !record.is_null() && record.size() == 0;
  record.each_member([&](std::string_view /*key*/, Element value) {
    has_value |= !value.is_null() && !(value.is_list() && value.size() == 0);
  });
  return !has_value && !record.is_list();
}

Found first_of(Found value) {
  while (value && value->is_list()) value = value->item(0);
  return value;
}

/// Where a path of members leads. It goes through the first item of any list on the way.
Found follow(Element start, std::string_view path) {
  Found value = start;
  for (const auto step : std::views::split(path, '.'))
    value = member(first_of(value), {step.begin(), step.end()});
  return value ? Found(unwrap(*value)) : value;
}

/// A string or a whole number, as one line.
std::string text_of(std::string_view field, const Found& given) {
  if (!given) return {};
  const Element value = unwrap(*given);
  if (value.is_null()) return {};
  if (value.is_text()) return one_line(value.text());
  if (value.is_whole()) return value.written();
  if (const std::optional<double> given_number = value.number()) {  // 2001.0, from a table with gaps
    const double number = *given_number;
    if (number == std::floor(number) && std::abs(number) < 0x1p53) return fmt::format("{:.0f}", number);
  }
  reject(field, "a string or a whole number", value);
}

/// The first of these members that is not empty.
std::string first_text(std::string_view field, const Found& parent,
                       std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (std::string text = text_of(field, member(parent, name)); !text.empty()) return text;
  }
  return {};
}

std::string joined(std::initializer_list<std::string> parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (!part.empty() && !text.empty()) text += separator;
    text += part;
  }
  return text;
}

/// An author or a venue, whose id and name may each be empty. Unless `lenient`, an object must have a key for
/// one of them.
Mention named_of(std::string_view field, Element value, bool lenient) {
  const auto text = [&](const Found& parent, std::initializer_list<const char*> names) {
    return first_text(field, parent, names);
  };
  if (value.is_list()) {  // arXiv's surname, given name and suffix
    const auto part = [&](std::size_t i) { return text_of(field, value.item(i)); };
    return {.name = joined({part(0), part(1), part(2)}, ", ")};
  }
  if (!value.is_object()) return {.name = text_of(field, value)};
  const Found inner = member(value, "author");  // of OpenAlex's authorship
  const Found own = inner ? inner : value;
  Mention found{text(own, {"id", "_id", "authorId", "username"}),
                text(own, {"name", "display_name", "fullname", "raw", "name_d", "literal"})};
  if (is_void_id(found.id) || (found.id.empty() && inner)) {
    std::string raw = text(value, {"raw_author_name"});
    if (!raw.empty() || !found.id.empty()) found.name = std::move(raw);
  }
  if (found.name.empty()) {
    found.name = joined(
        {joined({text(own, {"non-dropping-particle"}), text(own, {"family", "last", "family_name"})}, " "),
         joined({text(own, {"given", "first", "given_name"}), text(own, {"dropping-particle"})}, " "),
         text(own, {"suffix"})},
        ", ");
  }
  if (const Found orcid = member(own, "orcid")) {
    std::string_view link = orcid->text();
    found.orcid = take_orcid(link);
  }
  if (!found.id.empty() || !found.name.empty() || lenient || value.size() == 0) return found;
  bool has_key = false;
  value.each_member([&](std::string_view key, Element /*part*/) {
    has_key |= same_name(trim(key), "id") || same_name(trim(key), "name") || key == "raw";
  });
  if (has_key) return {};
  reject(field, R"(a name, or an object with "id" or "name")", value);
}

/// Adds what an author's object says of where they work.
void add_affiliations(Element author, const std::string& name, Cells& cells) {
  if (!author.is_object()) return;
  const std::size_t before = cells.affiliated.size();
  const auto add = [&](Element place) {
    const Found text =
        place.is_object() ? member(place, member(place, "name") ? "name" : "display_name") : place;
    if (text && !text->text().empty()) cells.affiliated.emplace_back(name, one_line(text->text()));
  };
  for (const char* key : {"raw_affiliation_strings", "institutions", "affiliation", "affiliations", "org"}) {
    const Found places = exact_member(author, key);
    if (!places || cells.affiliated.size() > before) continue;
    add(*places);
    places->each_item(add);
  }
}

/// An id or a DOI or, with neither, the reference in words.
std::string reference_of(Element value) {
  const auto text = [&](std::initializer_list<const char*> names) {
    return first_text("references", value, names);
  };
  if (!value.is_object() || !unwrap(value).is_object()) return text_of("references", value);
  value = unwrapped_paper(value);
  std::string whole = text({"paperId", "id", "DOI", "unstructured"});
  if (!whole.empty()) return whole;
  const std::string volume = text({"volume"});
  const std::string page = text({"first-page"});
  return joined({text({"author"}), text({"year"}), text({"article-title", "title", "volume-title"}),
                 text({"journal-title"}), volume.empty() ? "" : 'V' + volume, page.empty() ? "" : 'P' + page},
                ", ");
}

template <class Visit>
void for_each_item(std::string_view field, const Found& value, const Visit& visit) {
  if (value && value->is_list()) {
    check_list_size(value->size());
    value->each_item(visit);
  } else if (value && !(value->is_text() && text_of(field, value).empty())) {
    reject(field, R"(a list, such as ["a", "b"])", *value);
  }
}

/// The text of {word: [positions]}, which may stand under "InvertedIndex", and may be JSON inside a string.
std::string inverted_text(Element index) {
  constexpr std::string_view kField = "inverted index";
  simdjson::dom::parser parser;
  if (index.is_text()) {
    if (text_of(kField, index).empty()) return {};
    index = parse(parser, index.text());
  }
  if (const Found inner = exact_member(index, "InvertedIndex"); inner && inner->is_object()) index = *inner;
  if (!index.is_object()) reject(kField, "an object", index);
  std::vector<std::pair<double, std::string_view>> words;
  std::size_t bytes = 0;
  index.each_member([&](std::string_view word, Element positions) {
    for_each_item(kField, positions, [&](Element position) {
      if (!position.is_whole()) reject(kField, "words with lists of positions", position);
      words.emplace_back(position.number().value_or(0), word);
      check_list_size(words.size());
      bytes += word.size() + 1;
    });
  });
  if (bytes > kMaxLineBytes)
    throw InputError(fmt::format("the abstract is longer than the limit of {} MB", kMaxLineBytes >> 20));
  std::ranges::sort(words);
  std::string text;
  for (const auto& [position, word] : words) {
    text += word;
    text += ' ';
  }
  return text;
}

void take_value(const Slot& slot, std::string_view key, Element value, bool lenient, Cells& cells) {
  const auto items = [&](const auto& read) {
    std::vector<decltype(read(value))> all;
    for_each_item(key, value, [&](Element item) { all.push_back(read(item)); });
    return all;
  };
  const auto text = [&](Element item) { return text_of(key, item); };
  const auto person = [&](Element item) { return named_of(key, item, lenient); };
  const Field field = slot.field;
  std::string cell;
  if (value.is_text() && (field == Field::authors || field == Field::references)) {
    cell = trim(value.text());
  } else if (field == Field::authors) {
    cells.people = items([&](Element item) {
      Mention author = person(item);
      add_affiliations(item, author.name, cells);
      return author;
    });
  } else if (field == Field::references) {
    cells.cited = items(reference_of);
  } else if (field == Field::inverted_abstract) {
    if (cells[Field::abstract].empty()) cell = inverted_text(value);
  } else if (value.is_list() && (field == Field::author_ids || field == Field::abstract)) {
    const char separator = field == Field::abstract ? ' ' : ';';
    for (const std::string& item : items(text)) cell += item + separator;
  } else if (const Found first = first_of(value); first && field == Field::venue) {
    Mention venue = person(*first);
    cells[Field::venue_id] = std::move(venue.id);
    cell = std::move(venue.name);
  } else if (field != Field::doi || (first && first->is_text())) {
    cell = text_of(key, first);
  }
  cells.offer(slot, std::move(cell));
}

/// Adds a line for each value that the path leads to, through every item of any list. An object at the end
/// stands for its name or else for its keys, other than those that are false.
void gather(Element value, std::string_view path, std::string& lines) {
  value = unwrap(value);
  if (value.is_list()) {
    value.each_item([&](Element item) { gather(item, path, lines); });
  } else if (!path.empty()) {
    const std::size_t stop = std::min(path.find('.'), path.size());
    if (const Found inner = member(value, path.substr(0, stop)))
      gather(*inner, path.substr(std::min(stop + 1, path.size())), lines);
  } else if (const Found name = member(value, member(value, "name") ? "name" : "display_name")) {
    gather(*name, "", lines);
  } else if (value.is_object()) {
    value.each_member([&](std::string_view key, Element flag) {
      const std::string word = flag.written();
      if (word != "false" && word.find("unconflicted") == std::string::npos) {
        lines += key;
        lines += '\n';
      }
    });
  } else if (!value.is_null()) {
    lines += value.is_text() ? std::string(value.text()) : value.written();
    lines += '\n';
  }
}

bool is_settled(const Cells& cells, Field field) {
  return cells.has(field) || (field == Field::authors && cells.people) ||
         (field == Field::references && cells.cited) ||
         (field == Field::venue && !cells[Field::venue_id].empty());
}

/// Crossref gives such a record its series first, and then its book.
bool is_in_book(Element record) {
  const Found type = member(record, "type");
  return type && (type->text().starts_with("book-") || type->text() == "chapter" ||
                  type->text() == "proceedings-article");
}

/// Whether a value that does not suit its field is an error.
bool must_fit(const Slot& slot, const Dialect& dialect) {
  return slot.sure && (slot.field != Field::year || !dialect.has_free_dates);
}

void refuse_repeated_key(const Slot& one, const Slot& next, std::span<const std::string_view> keys) {
  if (one.field == next.field && one.key != next.key && same_name(keys[one.key], keys[next.key]))
    throw InputError(fmt::format("\"{}\" is given twice", keys[one.key]));
}

Cells json_cells(KeysMet& met, Element record) {
  if (!record.is_object()) reject("results", "a list of objects", record);
  std::vector<std::string_view> keys;
  std::vector<Element> values;
  record.each_member([&](std::string_view key, Element value) {
    keys.push_back(trim(key));
    values.push_back(value);
  });
  const Layout& layout = met.layout_of(met.wanted().keyed(), keys);
  // AMiner's Mongo export has authors and venues of which only a type or an affiliation is known.
  const bool lenient = !layout.is_plain() || std::ranges::count(keys, "_id") > 0;
  Cells cells{.dialect = layout.dialect};
  const Slot* last = nullptr;
  for (const Slot& slot : layout.slots) {
    const std::string_view key = keys[slot.key];
    if (last != nullptr) refuse_repeated_key(*last, slot, keys);
    last = &slot;
    if (slot.field >= Field::affiliations) {
      gather(values[slot.key], slot.path, cells[slot.field]);
      continue;
    }
    Found value = is_settled(cells, slot.field) ? Found() : follow(values[slot.key], slot.path);
    if (value && slot.field == Field::venue && value->size() > 1 && value->is_list() && is_in_book(record))
      value = value->item(value->size() - 1);
    if (!value || (value->is_null() && !slot.sure)) continue;
    if (value->is_null()) {
      cells.offer(slot, "");
      continue;
    }
    try {
      take_value(slot, key, *value, lenient, cells);
    } catch (const InputError&) {
      if (must_fit(slot, *layout.dialect)) throw;
      met.note_unused(key);
    }
  }
  return cells;
}

/// The records in a page from an API, or else the value itself.
Element contents_of(Element value) {
  if (member(value, "id") || member(value, "title")) return value;
  for (const char* path : {"results", "data", "notes", "papers", "submissions", "message.items", "items"}) {
    if (const Found page = follow(value, path); page && page->is_list()) return *page;
  }
  if (const Found data = exact_member(value, "data"); data && data->is_null()) return *data;
  const Found single = member(value, "message");
  return single && single->is_object() ? *single : value;
}

/// A record, or a page of them.
void add_records(Element value, Index line, KeysMet& met, std::vector<Cells>& records) {
  const auto add = [&](Element given) {
    const Element record = unwrapped_paper(given);
    if (is_blank(record)) return met.pass_over("the entries that are null");
    Cells cells;
    try {
      cells = json_cells(met, record);
    } catch (const InputError& error) {
      cells.fault = error.what();
    }
    cells.line = line;
    records.push_back(std::move(cells));
  };
  const Element contents = contents_of(value);
  if (!contents.is_list()) add(contents);
  contents.each_item(add);
}

/// Collects the texts of records, and parses many at a time on several threads.
class JsonBatch {
 public:
  explicit JsonBatch(Reading& reading) : reading_(reading) {
    for (Index share = 0; share < kShares; ++share) shares_.emplace_back(reading.wanted());
  }

  void add(std::string_view text, Index line) {
    texts_.add(text);
    lines_.push_back(line);
  }

  [[nodiscard]] bool is_full() const {
    constexpr std::size_t kMostTexts = 1000;
    constexpr std::size_t kMostBytes = std::size_t{16} << 20;
    return lines_.size() == kMostTexts || texts_.values.size() > kMostBytes;
  }

  /// Gives the records to the reading, in their order.
  void flush() {
    if (lines_.empty()) return;
    const Index per_share = divide_up(texts_.size(), kShares);
    parallel_for(texts_.size(), per_share, reading_.threads(), [&](Index begin, Index end) {
      Share& share = shares_[begin / per_share];
      for (Index i = begin; i < end; ++i) share.add({texts_[i].begin(), texts_[i].end()}, lines_[i]);
    });
    texts_.clear();
    lines_.clear();
    for (Share& share : shares_) {
      for (Cells& cells : share.records) reading_.add(std::move(cells));
      share.records.clear();
    }
  }

  void finish() {
    flush();
    for (const Share& share : shares_) reading_.keys().add(share.met);
  }

 private:
  /// It does not depend on the number of threads, and so neither does any message.
  static constexpr Index kShares = 16;

  struct Share {
    explicit Share(const Wanted& wanted) : met(wanted) {}

    void add(std::string_view text, Index line) {
      Found value;
      try {
        if (!text.starts_with('{') && text != "null")
          throw InputError(
              fmt::format("a paper must be a JSON object, and this starts with '{}'", excerpt(text)));
        value = parse(parser, text);
      } catch (const InputError& error) {
        return records.push_back({.line = line, .fault = error.what()});
      }
      add_records(*value, line, met, records);
    }

    KeysMet met;
    simdjson::dom::parser parser;
    std::vector<Cells> records;
  };

  Reading& reading_;
  Ragged<char> texts_;
  std::vector<Index> lines_;
  std::vector<Share> shares_;
};

}  // namespace

std::vector<Mention> read_json_list(std::string_view field, std::string_view text) {
  simdjson::dom::parser parser;
  std::vector<Mention> items;
  for_each_item(field, parse(parser, text),
                [&](Element item) { items.push_back(named_of(field, item, false)); });
  return items;
}

std::string_view read_json_papers(Reading& reading) {
  JsonRecords records(reading);
  JsonBatch batch(reading);
  try {
    while (const auto text = records.next()) {
      batch.add(*text, records.line());
      // A record's dialect may allow invalid bytes, so it is parsed before any of those are taken.
      if (batch.is_full() || reading.file().nears_invalid_bytes()) batch.flush();
    }
  } catch (const InputError&) {
    batch.flush();  // the fault of an earlier record is told first
    throw;
  }
  batch.finish();
  return "JSON";
}

std::string_view read_given_papers(Reading& reading) {
  for (Index line = 1; const Value& row : reading.file().frame()->rows) {
    allow_interruption();
    check_row(row, reading.file().path(), line);
    std::vector<Cells> records;
    add_records(Element(row), line++, reading.keys(), records);
    for (Cells& cells : records) reading.add(std::move(cells));
  }
  return "records";
}

}  // namespace carl
