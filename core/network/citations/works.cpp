#include "core/network/citations/works.h"

#include "core/network/citations/matching.h"
#include "core/read/formats/fields.h"
#include "sampler/parallel.h"

namespace carl {

namespace {

/// 0 for an empty key, which finds nothing.
std::size_t hash_of_key(std::string_view key) {
  return key.empty() ? 0 : std::hash<std::string_view>()(key);
}

/// Without a DOI at its end.
std::string hyphenated_letters(std::string_view name) {
  return letters_of(fold(name.substr(0, name.find(", DOI "))), "-");
}

/// Empty for a reference that is only an id or a DOI.
std::string_view name_of_work(const Works::Reference& reference) {
  return reference.plain_id || reference.text.find(' ') == std::string_view::npos ? "" : reference.text;
}

std::string id_of_work(const Works::Reference& reference) {
  const std::string_view name = name_of_work(reference).substr(0, kMaxReferenceBytes);
  if (name.empty()) {
    std::string doi = reference.plain_id ? "" : doi_of(reference.text);
    return doi.empty() ? std::string(reference.text) : doi;
  }
  const std::vector<std::string> dois = dois_in(name);
  return dois.empty() ? hyphenated_letters(name) : dois.front();
}

}  // namespace

struct Works::Keys {
  Keys() = default;

  /// The id may be empty if the name is not.
  Keys(std::string_view given_id, std::string_view name) : id(hash_of_key(given_id)) {
    if (name.empty()) return;
    name = name.substr(0, kMaxReferenceBytes);
    place = hash_of_key(cited_place(name));
    std::string words = hyphenated_letters(name);
    const std::vector<std::string> dois = dois_in(name);
    has_doi = !dois.empty();
    if (id == 0) id = hash_of_key(has_doi ? dois.front() : words);
    std::erase(words, '-');
    letters = hash_of_key(words);
  }

  Hash id = 0;
  Hash place = 0;
  Hash letters = 0;
  bool has_doi = false;
};

Works::Works(const NodeSet& known) {
  for (Row row{}; row < std::ssize(known.ids); ++row) enter({known.ids[row], known.names[row]}, row);
}

void Works::enter(const Keys& keys, Row row) {
  ids_.try_emplace(keys.id, row);
  for (const Hash key : {keys.place, keys.letters}) {
    if (key != 0) likenesses_.try_emplace(key, row);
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

Works::Grouping Works::gather(std::span<const Reference> references, int threads) {
  std::vector<Keys> keys(references.size());
  parallel_each(std::ssize(keys), threads, [&](Index i) {
    const std::string_view name = name_of_work(references[i]);
    keys[i] = {name.empty() ? id_of_work(references[i]) : "", name};
  });

  // A work is called by its DOI, if anyone gives it, and as most of its citations call it. A place that two
  // DOIs share goes to the one that is cited more.
  tsl::robin_map<Hash, Index> citations_of_ids(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) citations_of_ids[keys[i].id] += references[i].citations;
  std::vector<std::tuple<bool, bool, Index, Index, Hash, std::size_t>> order;
  order.reserve(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    order.emplace_back(!references[i].settled, !keys[i].has_doi, -citations_of_ids[keys[i].id],
                       -references[i].citations, hash_of_key(references[i].text), i);
  }
  std::ranges::sort(order);
  Works seen;
  seen.ids_.reserve(keys.size());
  seen.likenesses_.reserve(2 * keys.size());
  Grouping grouping{std::vector<Row>(keys.size(), kNoRow)};
  auto& [rows, firsts] = grouping;
  for (const auto& entry : order) {
    const std::size_t i = std::get<5>(entry);
    if (keys[i].id == 0) continue;
    if (!references[i].settled) rows[i] = seen.find(keys[i]);
    if (rows[i] == kNoRow) {
      rows[i] = static_cast<Row>(firsts.size());
      firsts.push_back(i);
    }
    seen.enter(keys[i], rows[i]);
  }
  return grouping;
}

NodeSet Works::describe(std::span<const Reference> references, std::span<const std::size_t> firsts,
                        int threads) {
  NodeSet works;
  for (NodeSet::Column* column : {&works.ids, &works.names, &works.dois}) column->resize(firsts.size());
  works.times.resize(firsts.size());
  parallel_each(std::ssize(firsts), threads, [&](Index work) {
    const Reference& reference = references[firsts[work]];
    works.ids[work] = id_of_work(reference);
    works.names[work] = name_of_work(reference);
    works.dois[work] = doi_of(works.ids[work]);
    const std::optional<int> year = cited_year(works.names[work]);
    works.times[work] = year ? static_cast<float>(*year) : kNoTime;
  });
  works.complete_columns();
  return works;
}

}  // namespace carl
