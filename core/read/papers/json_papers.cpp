#include <fmt/format.h>
#include <fmt/ranges.h>
#include <simdjson.h>

#include <array>
#include <cmath>
#include <set>

#include "core/io/times.h"
#include "core/read/papers/fields.h"
#include "core/read/papers/json_text.h"
#include "core/read/papers/lists.h"
#include "sampler/schema.h"

namespace carl {
namespace {

using Element = simdjson::dom::element;
/// Empty where the field is absent or null.
using Value = std::optional<Element>;

constexpr std::size_t kMaxListedFields = 12;

[[noreturn]] void reject(std::string_view field, std::string_view wanted, Element value) {
  throw InputError(fmt::format("\"{}\" must be {}, not {:.60}", field, wanted, simdjson::to_string(value)));
}

Element parse(simdjson::dom::parser& parser, std::string_view text) {
  Element value;
  const auto error = parser.parse(text.data(), text.size()).get(value);
  if (error && parser.parse(mend_json(text)).get(value))
    throw InputError(fmt::format("not valid JSON ({})", simdjson::error_message(error)));
  return value;
}

/// The last member of this name, in any letter case.
Value member(const Value& parent, std::string_view name) {
  simdjson::dom::object object;
  if (!parent || parent->get(object)) return {};
  Value found;
  for (const auto [key, value] : object) {
    if (same_name(trim(key), name) && !value.is_null()) found = value;
  }
  return found;
}

/// A string or a whole number, as one line.
std::string text_of(std::string_view field, const Value& value) {
  if (!value || value->is_null()) return {};
  if (value->is_string()) return one_line(value->get_string().value_unsafe());
  if (value->is_int64() || value->is_uint64()) return simdjson::to_string(*value);
  if (value->is_double()) {  // 2001.0, from a table with gaps
    const double number = value->get_double().value_unsafe();
    if (number == std::floor(number) && std::abs(number) < 0x1p53) return fmt::format("{:.0f}", number);
  }
  for (const char* wrapper : {"$oid", "$numberInt", "$numberLong"}) {  // from mongoexport
    if (const Value inner = member(value, wrapper); inner && inner->is_string()) return text_of(field, inner);
  }
  reject(field, "a string or a whole number", *value);
}

/// The first of these members that is not empty.
std::string first_text(std::string_view field, const Value& parent,
                       std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (std::string text = text_of(field, member(parent, name)); !text.empty()) return text;
  }
  return {};
}

/// Unless `lenient`, an object must have an id or a name, even an empty one.
std::optional<Named> named_of(std::string_view field, const Value& value, bool lenient) {
  simdjson::dom::object object;
  if (!value || value->get(object)) return named("", text_of(field, value));
  auto found = named(first_text(field, value, {"id", "_id"}),
                     first_text(field, value, {"name", "display_name", "raw", "name_d"}));
  if (found || lenient || object.size() == 0) return found;
  for (const auto [key, part] : object) {
    if (same_name(trim(key), "id") || same_name(trim(key), "name") || key == "raw") return {};
  }
  reject(field, R"(a name, or an object with "id" or "name")", *value);
}

template <class Visit>
void for_each_item(std::string_view field, const Value& value, const Visit& visit) {
  if (simdjson::dom::array items; value && !value->get(items)) {
    check_list_size(items.size());
    for (const Element item : items) visit(item);
  } else if (value && !(value->is_string() && text_of(field, value).empty())) {
    reject(field, R"(a list, such as ["a", "b"])", *value);
  }
}

/// The text of {word: [positions]}, which may stand under "InvertedIndex", and may be JSON inside a string.
std::string inverted_text(Element index) {
  constexpr std::string_view kField = "inverted index";
  simdjson::dom::parser parser;
  if (index.is_string()) {
    if (text_of(kField, index).empty()) return {};
    index = parse(parser, index.get_string().value_unsafe());
  }
  simdjson::dom::object object;
  if (index["InvertedIndex"].get(object) && index.get(object)) reject(kField, "an object", index);
  std::vector<std::pair<std::int64_t, std::string_view>> words;
  std::size_t bytes = 0;
  for (const auto entry : object) {
    for_each_item(kField, entry.value, [&](Element position) {
      if (!position.is_int64()) reject(kField, "words with lists of positions", position);
      words.emplace_back(position.get_int64().value_unsafe(), entry.key);
      check_list_size(words.size());
      bytes += entry.key.size() + 1;
    });
  }
  if (bytes > kMaxLineBytes)
    throw InputError(fmt::format("the abstract is longer than the limit of {} MB", kMaxLineBytes >> 20));
  std::ranges::sort(words);
  std::string text;
  for (const auto& [position, word] : words) (text += word) += ' ';
  return without_markup(text);
}

/// The fields of every dialect. Those from `mongo_id` on are used where CARL's own say nothing.
struct Record {
  Value id, title, abstract, authors, venue, year, references, doi;
  Value mongo_id, inverted_abstract;
  Value display_name, publication_year, authorships, location, host_venue, referenced_works;
};

constexpr auto kJsonFields = std::to_array<std::pair<std::string_view, Value Record::*>>({
    {"id", &Record::id},
    {"title", &Record::title},
    {"abstract", &Record::abstract},
    {"authors", &Record::authors},
    {"venue", &Record::venue},
    {"year", &Record::year},
    {"references", &Record::references},
    {"doi", &Record::doi},
    {"_id", &Record::mongo_id},
    {"indexed_abstract", &Record::inverted_abstract},
    {"abstract_inverted_index", &Record::inverted_abstract},
    {"display_name", &Record::display_name},
    {"publication_year", &Record::publication_year},
    {"authorships", &Record::authorships},
    {"primary_location", &Record::location},
    {"host_venue", &Record::host_venue},
    {"referenced_works", &Record::referenced_works},
});

Record record_of(Element value, std::set<std::string, std::less<>>& unused) {
  simdjson::dom::object object;
  if (value.get(object)) reject("results", "a list of objects", value);
  Record record;
  std::array<bool, kJsonFields.size()> seen{};
  for (const auto [key, part] : object) {
    const auto field = std::ranges::find_if(
        kJsonFields, [name = trim(key)](const auto& f) { return same_name(name, f.first); });
    if (field == kJsonFields.end()) {
      if (unused.size() < kMaxListedFields && !unused.contains(key)) unused.emplace(key);
    } else if (std::exchange(seen[field - kJsonFields.begin()], true)) {
      throw InputError(fmt::format("\"{}\" is given twice", field->first));
    } else if (!part.is_null()) {
      record.*field->second = part;
    }
  }
  return record;
}

void add_openalex_fields(const Record& record, Paper& paper) {
  constexpr std::string_view kUnknownAuthor = "https://openalex.org/A9999999999";
  if (paper.title.empty()) paper.title = text_of("display_name", record.display_name);
  if (record.authorships) paper.title = without_markup(paper.title);
  // In a record that is not OpenAlex's, the field may hold anything.
  if (!paper.year && record.publication_year) {
    paper.year = record.authorships ? year_of(text_of("publication_year", record.publication_year))
                                    : find_year(simdjson::to_string(*record.publication_year));
  }
  if (!paper.venue) paper.venue = named_of("primary_location", member(record.location, "source"), true);
  if (!paper.venue) paper.venue = named_of("host_venue", record.host_venue, true);
  for_each_item("authorships", record.authors ? Value() : record.authorships, [&](Element item) {
    auto author = named_of("authorships", member(item, "author"), true);
    if (!author || author->id == kUnknownAuthor)
      author = named("", first_text("authorships", item, {"raw_author_name"}));
    if (author) paper.authors.push_back(std::move(*author));
  });
}

Paper paper_of(const Record& record) {
  // AMiner's Mongo export has authors and venues of which only a type or an affiliation is known.
  const bool lenient = record.mongo_id.has_value();
  Paper paper;
  paper.id = text_of("id", record.id ? record.id : record.mongo_id);
  if (record.doi && record.doi->is_string()) paper.doi = doi_of(record.doi->get_string().value_unsafe());
  if (paper.id.empty()) paper.id = paper.doi;
  if (paper.id.empty()) throw InputError("the paper has no \"id\"");
  paper.title = text_of("title", record.title);
  paper.abstract = text_of("abstract", record.abstract);
  if (paper.abstract.empty() && record.inverted_abstract)
    paper.abstract = inverted_text(*record.inverted_abstract);
  paper.venue = named_of("venue", record.venue, lenient);
  paper.year = year_of(text_of("year", record.year));
  for_each_item("authors", record.authors, [&](Element item) {
    if (auto author = named_of("authors", item, lenient)) paper.authors.push_back(std::move(*author));
  });
  for_each_item("references", record.references ? record.references : record.referenced_works,
                [&](Element item) { paper.references.push_back(text_of("references", item)); });
  add_openalex_fields(record, paper);
  return paper;
}

}  // namespace

std::vector<Named> read_json_list(std::string_view field, std::string_view text) {
  simdjson::dom::parser parser;
  std::vector<Named> items;
  for_each_item(field, parse(parser, text),
                [&](Element item) { items.push_back(named_of(field, item, false).value_or(Named{})); });
  return items;
}

std::string_view read_json_papers(const Reading& reading) {
  JsonRecords records(reading);
  simdjson::dom::parser parser;
  std::set<std::string, std::less<>> unused;
  while (const auto text = records.next()) {
    Element value;
    try {
      if (!text->starts_with('{'))
        throw InputError(
            fmt::format("a paper must be a JSON object, and this starts with '{}'", excerpt(*text)));
      value = parse(parser, *text);
    } catch (const InputError& error) {
      reading.reject(records.line(), error.what());
      continue;
    }
    const auto add = [&](Element work) {
      reading.add(records.line(), [&] { return paper_of(record_of(work, unused)); });
    };
    if (simdjson::dom::array page; !value["results"].get(page) && !member(value, "id")) {
      for (const Element work : page) add(work);
    } else {
      add(value);
    }
  }
  if (!unused.empty()) {
    reading.reporter.note(fmt::format("Fields of {} that are not used: {}{}", reading.file.path().string(),
                                      unused, unused.size() == kMaxListedFields ? ", among others" : ""));
  }
  return "JSON";
}

}  // namespace carl
