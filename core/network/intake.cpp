#include "core/network/intake.h"

#include <fmt/format.h>

#include <bit>

#include "core/network/identity/same_paper.h"
#include "core/read/formats/affiliations.h"
#include "core/read/formats/fields.h"
#include "core/read/formats/formats.h"
#include "core/read/formats/openalex.h"

namespace carl {
namespace {

/// A model that holds one of OpenAlex's ids in its bare form goes on doing so.
void spell_ids_as_known(const KnownNodes& known, Paper& paper) {
  const auto respell = [&](std::string_view type, std::string& id) {
    if (!id.starts_with(kOpenAlexLink) || !known.network().type_named(type)) return false;
    if (known.find_any(type, id.substr(kOpenAlexLink.size())) == kNoRow) return false;
    id.erase(0, kOpenAlexLink.size());
    return true;
  };
  if (respell(kPaperType, paper.id)) paper.source = kOwnIds;
  for (Mention& author : paper.authors) {
    if (respell(kAuthorType, author.id)) author.source = kOwnIds;
  }
  for (std::string& reference : paper.references) {
    if (!respell(kPaperType, reference)) respell(kWorkType, reference);
  }
}

std::size_t hash_of(const Record& record) {
  constexpr std::size_t kOdd = 0x9E3779B97F4A7C15;
  std::size_t hash = record.year ? std::hash<float>()(*record.year) : 0;
  const auto mix = [&](std::size_t more) { hash = std::rotl((hash ^ more) * kOdd, 29); };
  for (const std::string* text :
       {&record.id, &record.source, &record.doi, &record.title, &record.abstract, &record.place})
    mix(std::hash<std::string>()(*text));
  for (const auto* list : {&record.authors, &record.venue}) {
    for (const Listing& listing : *list) mix(listing.mention);
  }
  for (const auto* list : {&record.references, &record.keywords}) std::ranges::for_each(*list, mix);
  std::ranges::for_each(record.affiliations, mix, &Affiliation::text);
  return hash;
}

bool have_same_fields(const Record& a, const Record& b) {
  const auto fields = [](const Record& record) {
    return std::tie(record.id, record.source, record.doi, record.title, record.abstract, record.place,
                    record.year, record.references, record.keywords, record.affiliations,
                    record.cites_in_words);
  };
  const auto same_list = [&](std::vector<Listing> Record::* list) {
    return std::ranges::equal(a.*list, b.*list, {}, &Listing::mention, &Listing::mention);
  };
  return fields(a) == fields(b) && same_list(&Record::authors) && same_list(&Record::venue);
}

/// Whether a record that is not the same as an earlier one says anything else of the paper.
bool contradicts(const Record& record, const Record& earlier) {
  if (earlier.abstract_is_text) return false;
  if (record.title != earlier.title || record.abstract != earlier.abstract || record.year != earlier.year)
    return true;
  // A settled record has lost the spellings of its names and references.
  return !earlier.settled || record.authors.size() != earlier.authors.size();
}

}  // namespace

void read_paper_files(const Config::Data& data, const KnownNodes* known, bool submissions, BadRecords& bad,
                      Reporter& reporter, const std::function<void(Paper&, const Origin&)>& visit,
                      int threads) {
  check_field_names(data.columns);
  const auto is_person = [&](std::string_view name) {
    return known != nullptr && !known->spelt_like(kAuthorType, name, Likeness::same).empty();
  };
  for (const std::filesystem::path& path : data.papers) {
    Origin origin{path};
    const auto pass_on = [&](Paper& paper, Index line) {
      origin.line = line;
      if (known != nullptr) spell_ids_as_known(*known, paper);
      visit(paper, origin);
    };
    TextFile file = data.open(path);
    read_papers({file, bad, reporter, pass_on, {data.columns, submissions}, is_person, threads});
  }
}

Intake::Intake(Records& records, const Config::Data& data, Aliases& aliases, BadRecords& bad)
    : records_(records),
      data_(data),
      aliases_(aliases),
      bad_(bad),
      filter_(data),
      author_ids_(records.authors),
      models_(static_cast<int>(records.papers.size())) {
  for (int number = 0; number < models_; ++number) {
    by_hash_.try_emplace(hash_of(records.papers[number]), number);
    enter(number);
  }
}

void Intake::enter(int number) {
  const Record& record = records_.papers[number];
  if (is_firm(record.source)) first_with_id_.try_emplace(record.id, number);
  for (const Mention& other : record.other_ids) {
    if (is_firm(other.source)) first_with_id_.try_emplace(other.id, number);
  }
}

std::string Intake::fault_of(const Paper& paper, const Origin& origin) {
  // A row of aliases vouches for a record under any title, and for an author under any name.
  const int first = is_firm(paper.source) ? value_or(first_with_id_, paper.id, -1) : -1;
  if (first >= 0 && aliases_.target(kPaperType, paper.id) == nullptr) {
    const Record& earlier = records_.papers[first];
    if (is_other_work(paper.title, paper.doi, earlier.title, earlier.doi)) {
      return fmt::format("the id '{}' is that of '{}' too, so '{}' needs another{}", excerpt(paper.id),
                         excerpt(earlier.title), excerpt(paper.title),
                         first < models_ ? "; to correct the model's record, use carl_edit --replace" : "");
    }
  }
  for (const Mention& author : paper.authors) {
    const Mention* other = author_ids_.other_bearer(author, origin.file);
    if (other == nullptr || aliases_.target(kAuthorType, author.id, {paper.id}) != nullptr) continue;
    return fmt::format(
        "the author id '{0}' is that of '{1}' too, so '{2}' needs another; if they are one person, say so in "
        "data.aliases, with '{0}' as both alias and id",
        excerpt(author.id), excerpt(other->name), excerpt(author.name));
  }
  return "";
}

Record Intake::record_of(Paper paper) {
  Record record{std::move(paper.id),    std::move(paper.source),   std::move(paper.doi),
                std::move(paper.title), std::move(paper.abstract), std::move(paper.place)};
  if (paper.year) record.year = static_cast<float>(*paper.year);
  record.authors.reserve(paper.authors.size());
  for (Mention& author : paper.authors)
    record.authors.push_back({records_.authors.mentions.number(std::move(author))});
  if (paper.venue) record.venue.push_back({records_.venues.mentions.number(std::move(*paper.venue))});
  record.references.reserve(paper.references.size());
  for (std::string& reference : paper.references)
    record.references.push_back(records_.references.number(std::move(reference)));
  for (std::string& keyword : paper.entry.keywords)
    record.keywords.push_back(records_.phrases.number(std::move(keyword)));
  for (auto& [author, written] : paper.affiliations) {
    std::string text = without_addresses(std::move(written));
    if (!text.empty()) record.affiliations.push_back({author, records_.phrases.number(std::move(text))});
  }
  record.min_venue_papers = data_.min_venue_papers;
  record.cites_in_words = paper.cites_in_words;
  return record;
}

std::optional<int> Intake::add(Paper paper, const Origin& origin) {
  ++read_;
  if (paper.doi.empty() && paper.id.starts_with("10.") && !data_.exact_names) paper.doi = doi_of(paper.id);

  const std::string* venue_id =
      paper.venue ? aliases_.target(kVenueType, paper.venue->id, {paper.id}) : nullptr;
  if (venue_id == nullptr && paper.venue) venue_id = &paper.venue->id;
  if (!filter_.keeps(paper, venue_id != nullptr ? std::string_view(*venue_id) : "")) return {};
  if (const std::string fault = fault_of(paper, origin); !fault.empty()) {
    bad_.add(origin.file, origin.line, fault);
    return {};
  }
  ++kept_;
  Record record = record_of(std::move(paper));
  author_ids_.catch_up(origin.file);

  const auto number = static_cast<int>(records_.papers.size());
  const int same = by_hash_.try_emplace(hash_of(record), number).first->second;
  if (same != number && have_same_fields(record, records_.papers[same])) {
    Index& fewest = records_.papers[same].min_venue_papers;
    fewest = std::min(fewest, record.min_venue_papers);
    return same;
  }
  const int first =
      models_ > 0 && is_firm(record.source) ? value_or(first_with_id_, record.id, number) : number;
  if (first < models_ && contradicts(record, records_.papers[first])) differing_.push_back(record.id);
  check_node_count(Index{number} + 1);
  records_.papers.push_back(std::move(record));
  enter(number);
  return number;
}

}  // namespace carl
