#include "core/read/papers/works.h"

#include "core/read/formats/fields.h"
#include "core/read/papers/matching.h"
#include "sampler/parallel.h"

namespace carl {

struct Works::Keys {
  Keys() = default;
  Keys(std::string given_id, std::string_view name) : id(std::move(given_id)) {
    if (name.empty()) return;
    name = name.substr(0, kMaxReferenceBytes);
    place = cited_place(name);
    letters = letters_of(fold(name.substr(0, name.find(", DOI "))), "-");
    const std::vector<std::string> dois = dois_in(name);
    has_doi = !dois.empty();
    if (id.empty()) id = has_doi ? dois.front() : letters;
    std::erase(letters, '-');
  }

  std::string id, place, letters;
  bool has_doi = false;
};

Works::Works(const NodeSet& known) {
  for (Row row{}; row < std::ssize(known.ids); ++row) enter({known.ids[row], known.names[row]}, row);
}

void Works::enter(const Keys& keys, Row row) {
  ids_.try_emplace(keys.id, row);
  for (const std::string* key : {&keys.place, &keys.letters}) {
    if (!key->empty()) likenesses_.try_emplace(*key, row);
  }
}

Row Works::find(const Keys& keys) const {
  const Row row = value_or(ids_, keys.id, kNoRow);
  if (row != kNoRow || keys.has_doi) return row;
  return value_or(likenesses_, keys.place, value_or(likenesses_, keys.letters, kNoRow));
}

Row Works::find(const std::string& id, const std::string& name) const {
  return find({id, name});
}

std::vector<Row> Works::gather(std::span<const Reference> references, int threads, NodeSet& works) {
  const auto name_of = [](const Reference& reference) {
    return reference.plain_id || reference.text.find(' ') == std::string_view::npos ? "" : reference.text;
  };
  std::vector<Keys> keys(references.size());
  parallel_for(std::ssize(keys), 4096, threads, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      const auto [text, plain_id] = references[i];
      const std::string_view name = name_of(references[i]);
      const std::string doi = name.empty() && !plain_id ? doi_of(text) : "";
      keys[i] = {!name.empty() ? "" : doi.empty() ? std::string(text) : doi, name};
    }
  });

  Works seen;
  std::vector<Row> rows(keys.size(), kNoRow);
  for (const bool with_doi : {true, false}) {  // so that a work is called by its DOI, if anyone gives it
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (keys[i].has_doi != with_doi || keys[i].id.empty()) continue;
      rows[i] = seen.find(keys[i]);
      if (rows[i] == kNoRow) {
        rows[i] = static_cast<Row>(works.ids.size());
        const std::string_view name = name_of(references[i]);
        const std::optional<int> year = cited_year(name);
        works.add(keys[i].id, std::string(name), year ? static_cast<float>(*year) : kNoTime);
        works.dois.push_back(doi_of(keys[i].id));
      }
      seen.enter(keys[i], rows[i]);
    }
  }
  works.complete_columns();
  return rows;
}

}  // namespace carl
