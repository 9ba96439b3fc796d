// A query takes only some hundreds of microseconds, so rows share what strings they can, and each is a copy
// of the one before, which saves hashing its keys and growing its table.
#include "tools/python/rows.h"

#include <nanobind/stl/optional.h>

#include <algorithm>
#include <array>

namespace carl::python {
namespace {

/// It is never freed.
nb::handle key(const char* name) {
  return PyUnicode_InternFromString(name);
}

struct RowKeys {
  nb::handle query = key("query"), score = key("score"), name = key("name"), reason = key("reason"),
             node = key("node"), type = key("type"), id = key("id"), cosine = key("cosine"),
             links = key("links"), last_year = key("last_year"), words = key("words"),
             closest = key("closest"), shared = key("shared"), year = key("year"), doi = key("doi"),
             citations = key("citations"), topic = key("topic"), abstract = key("abstract");
};

const RowKeys& row_keys() {
  static const RowKeys keys;
  return keys;
}

/// Makes one string for all the rows that have a short text, such as their type.
class SharedTexts {
 public:
  /// The text must outlive this.
  nb::str operator()(std::string_view text) {
    auto& [held, made] = slots_[std::hash<std::string_view>()(text) % slots_.size()];
    if (!made.is_valid() || held != text) std::tie(held, made) = std::pair(text, text_of(text));
    return nb::borrow<nb::str>(made);
  }

 private:
  std::array<std::pair<std::string_view, nb::object>, 32> slots_;
};

void put(const nb::dict& row, nb::handle name, nb::handle value) {
  if (PyDict_SetItem(row.ptr(), name.ptr(), value.ptr()) != 0) nb::raise_python_error();
}

void add_node(const Engine::Hit& hit, SharedTexts& shared, const nb::dict& row) {
  const RowKeys& keys = row_keys();
  const nb::str id = text_of(hit.id);
  put(row, keys.name, hit.name == hit.id ? id : text_of(hit.name));
  put(row, keys.node, text_of(hit.type + ':' + hit.id));
  put(row, keys.type, shared(hit.type));
  put(row, keys.id, id);
  put(row, keys.links, nb::int_(hit.links));
  put(row, keys.last_year, nb::cast(hit.last_year));
}

bool has_same_keys(const Engine::Hit& a, const Engine::Hit& b) {
  return a.type == b.type && a.year.has_value() == b.year.has_value() && a.doi.empty() == b.doi.empty() &&
         a.topic.empty() == b.topic.empty();
}

void fill_row(const Engine::Hit& hit, Reasons reasons, SharedTexts& shared, const nb::dict& row) {
  const RowKeys& keys = row_keys();

  // First, so that a type with the name of one of our keys gives way to it.
  for (const auto& [label, names] : hit.linked) {
    const bool single = std::ranges::count(hit.single, label) > 0;
    if (single) {
      put(row, shared(label), names.empty() ? nb::none() : nb::object(shared(names.front())));
    } else {
      put(row, shared(label), texts_of(names));
    }
  }
  put(row, keys.query, shared(hit.query));
  put(row, keys.score, nb::float_(hit.score));
  add_node(hit, shared, row);
  put(row, keys.cosine, nb::float_(hit.cosine));
  if (reasons != Reasons::none) put(row, keys.reason, text_of(hit.reason.text()));
  if (reasons == Reasons::in_parts) {
    const auto node_of = [](const Engine::Named& named) { return text_of(named.node); };
    put(row, keys.words, texts_of(hit.reason.words));
    put(row, keys.closest, list_of(hit.reason.closest, node_of));
    put(row, keys.shared, list_of(hit.reason.shared, node_of));
  }
  if (hit.year) put(row, keys.year, nb::int_(*hit.year));
  if (!hit.doi.empty()) put(row, keys.doi, text_of(hit.doi));
  if (hit.citations) put(row, keys.citations, nb::int_(*hit.citations));
  if (!hit.topic.empty()) put(row, keys.topic, shared(hit.topic));
  if (hit.abstract) put(row, keys.abstract, text_of(*hit.abstract));
}

}  // namespace

nb::dict row_of_node(const Engine::Hit& hit) {
  nb::dict row;
  SharedTexts shared;
  add_node(hit, shared, row);
  return row;
}

nb::list rows_of_hits(const std::vector<Engine::Hit>& hits, Reasons reasons) {
  SharedTexts shared;
  const Engine::Hit* last = nullptr;
  nb::dict row;
  return list_of(hits, [&](const Engine::Hit& hit) {
    row = last != nullptr && has_same_keys(*last, hit) ? nb::steal<nb::dict>(PyDict_Copy(row.ptr()))
                                                       : nb::dict();
    if (!row.is_valid()) nb::raise_python_error();
    fill_row(hit, reasons, shared, row);
    last = &hit;
    return row;
  });
}

}  // namespace carl::python
