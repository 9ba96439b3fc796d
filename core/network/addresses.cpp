#include "core/network/addresses.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "core/io/table.h"
#include "core/model/distinct.h"
#include "core/network/node_records.h"
#include "core/read/affiliations/affiliation_parts.h"
#include "core/read/formats/lists.h"
#include "kernels/error.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

std::vector<std::string> parts_between_commas(const std::string& address) {
  return split(with_commas_between_parts(address), ",");
}

/// The place of the part that names a university, or else of the first that is no mere department.
std::optional<std::size_t> main_part(std::span<const std::string> texts, std::span<const Terms> parts) {
  std::optional<std::size_t> first;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const bool is_university = std::ranges::count(parts[i], "univ") > 0;
    if ((first && !is_university) || parts_of_affiliation(texts[i]).empty()) continue;
    if (is_university) return i;
    first = i;
  }
  return first;
}

/// Databases write "Calif" for California.
bool is_same_word(const std::string& a, const std::string& b) {
  constexpr std::size_t kShortestAbbreviation = 4;
  return a == b ||
         (std::min(a.size(), b.size()) >= kShortestAbbreviation && (a.starts_with(b) || b.starts_with(a)));
}

/// They may run over a comma only from the start of a part, so that "Oxford Brookes Univ, Oxford" is not the
/// University of Oxford.
bool stand_together(const Terms& wanted, std::span<const Terms> parts) {
  Terms all;
  for (const Terms& part : parts) all.insert(all.end(), part.begin(), part.end());
  const auto stand_at = [&](std::size_t first) {
    return first + wanted.size() <= all.size() && std::ranges::all_of(wanted, [&](const std::string& word) {
             return std::ranges::any_of(
                 std::span(all).subspan(first, wanted.size()),
                 [&](const std::string& theirs) { return is_same_word(word, theirs); });
           });
  };
  for (std::size_t start = 0; const Terms& part : parts) {
    for (std::size_t i = 0; i == 0 || i + wanted.size() <= part.size(); ++i) {
      if (stand_at(start + i)) return true;
    }
    start += part.size();
  }
  return false;
}

}  // namespace

Addresses::Addresses(const Model& model, int threads) {
  const std::optional<TypeId> papers = model.type_named(kPaperType);
  if (!papers || !is_bibliography(model)) return;
  const Records records = records_of_model(model);
  addresses_.resize(records.phrases.size());
  for (const Record& record : records.papers) {
    if (record.paper == kNoRow) continue;
    for (const auto [place, text] : record.affiliations) {
      addresses_[text].papers.push_back(record.paper);
      if (place >= 0 && record.authors[place].node != kNoRow)
        addresses_[text].authors.push_back(record.authors[place].node);
    }
  }
  std::vector<std::string> written(addresses_.size());  // the main part
  std::vector<Terms> keys(addresses_.size());
  parallel_each<int>(std::ssize(addresses_), threads, [&](int number) {
    Address& address = addresses_[number];
    if (address.papers.empty()) return;  // a keyword
    const std::vector<std::string> texts = parts_between_commas(records.phrases[number]);
    std::ranges::transform(texts, std::back_inserter(address.parts), terms_of);
    if (const auto place = main_part(texts, address.parts)) {
      written[number] = texts[*place];
      keys[number] = address.parts[*place];
    }
  });

  std::map<Terms, int> numbers;
  std::vector<std::map<std::string_view, Index>> spellings;
  std::vector<std::vector<int>> of_papers(model.types.count(*papers));
  for (std::size_t i = 0; i < addresses_.size(); ++i) {
    if (keys[i].empty()) continue;
    const int institution = addresses_[i].institution =
        numbers.try_emplace(keys[i], numbers.size()).first->second;
    spellings.resize(numbers.size());
    spellings[institution][written[i]] += std::ssize(addresses_[i].papers);
    for (const Row paper : addresses_[i].papers) of_papers[paper].push_back(institution);
  }
  for (const auto& uses : spellings)
    institutions_.emplace_back(
        std::ranges::max_element(uses, {}, [](const auto& one) { return one.second; })->first);
  for (std::vector<int>& own : of_papers) {
    sort_distinct(own);
    institutions_of_.add(own);
  }
  std::erase_if(addresses_, [](const Address& address) { return address.papers.empty(); });
}

Addresses::Found Addresses::find(const std::string& typed) const {
  if (addresses_.empty())
    throw InputError("the model's records have no affiliations, so it knows no institution");
  Terms wanted;
  for (const std::string& part : parts_between_commas(typed))
    std::ranges::copy(terms_of(part), std::back_inserter(wanted));
  Found found;
  std::map<int, Index> uses;
  for (const Address& address : addresses_) {
    if (wanted.empty() || !stand_together(wanted, address.parts)) continue;
    std::ranges::copy(address.papers, std::back_inserter(found.papers));
    std::ranges::copy(address.authors, std::back_inserter(found.authors));
    if (address.institution >= 0) uses[address.institution] += std::ssize(address.papers);
  }
  if (found.papers.empty())
    throw InputError(fmt::format("no affiliation in the model's records names '{:.80}'", typed));
  std::vector<std::pair<int, Index>> commonest(uses.begin(), uses.end());
  std::ranges::stable_sort(commonest, std::greater{}, &std::pair<int, Index>::second);
  for (const auto& [institution, count] : commonest) found.institutions.push_back(institutions_[institution]);
  return found;
}

}  // namespace carl
