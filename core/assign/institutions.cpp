#include "core/assign/institutions.h"

#include <libpsl.h>

#include <algorithm>
#include <span>

#include "core/io/word_list.h"
#include "core/model/distinct.h"
#include "core/text/strings.h"
#include "encoder/tokeniser.h"

namespace carl {
namespace {

/// Whether the part's words are neighbours in the whole: in any order, unless they are single characters.
bool stands_together(const AffiliationPart& part, const AffiliationPart& whole) {
  if (part.is_cjk) return !std::ranges::search(whole.words, part.words).empty();
  for (std::size_t first = 0; first + part.words.size() <= whole.words.size(); ++first) {
    if (std::ranges::is_permutation(std::span(whole.words).subspan(first, part.words.size()), part.words))
      return true;
  }
  return false;
}

bool is_contained(const AffiliationPart& part, const AffiliationPart& whole) {
  if (!std::ranges::includes(whole.distinctive, part.distinctive)) return false;
  if (!part.is_institution)
    return whole.is_institution && std::ranges::is_permutation(part.words, whole.words);
  if (part.has("univ") && whole.has("state") && !part.has("state")) return false;
  if (stands_together(part, whole)) return true;
  if (!whole.is_institution || part.is_cjk) return false;
  if (part.distinctive.size() > 1) return true;
  // One word is often only a town. Harvard Medical School is of Harvard University, but ETH Zurich is not of
  // the University of Zurich.
  const bool is_bare_university = part.has("univ") && part.words.size() == 2;
  return is_bare_university && !whole.has("univ") && !whole.has("tech") &&
         whole.words.front() == part.distinctive.front();
}

bool share_institution(std::span<const AffiliationPart> ours, std::span<const AffiliationPart> theirs) {
  for (const AffiliationPart& a : ours) {
    for (const AffiliationPart& b : theirs) {
      if (is_contained(a, b) || is_contained(b, a)) return true;
    }
  }
  return false;
}

}  // namespace

void Institutions::add(const std::string& affiliation, int owner) {
  const auto [entry, is_new] = by_text_.try_emplace(affiliation, workplaces_.size());
  const int place = entry->second;
  if (is_new) {
    workplaces_.push_back({parts_of_affiliation(affiliation), {}});
    for (const AffiliationPart& part : workplaces_.back().parts) {
      for (const std::string& word : part.distinctive) by_word_[word].push_back(place);
    }
  }
  workplaces_[place].owners.push_back(owner);
}

std::vector<int> Institutions::at(const std::string& affiliation) const {
  if (workplaces_.empty()) return {};
  const std::vector<AffiliationPart> parts = parts_of_affiliation(affiliation);
  std::vector<int> candidates;
  for (const AffiliationPart& part : parts) {
    for (const std::string& word : part.distinctive) {
      if (const auto found = by_word_.find(word); found != by_word_.end())
        candidates.insert(candidates.end(), found->second.begin(), found->second.end());
    }
  }
  sort_distinct(candidates);
  std::vector<int> owners;
  for (const int place : candidates) {
    const Workplace& workplace = workplaces_[place];
    if (share_institution(parts, workplace.parts))
      owners.insert(owners.end(), workplace.owners.begin(), workplace.owners.end());
  }
  sort_distinct(owners);
  return owners;
}

std::string institution_domain(std::string_view address) {
  address = trim(address.substr(0, address.find_last_not_of("*.,>) ") + 1));
  const std::string host = fold(address.substr(address.rfind('@') + 1));
  const char* const registered = host.find_first_of(" ~") == std::string::npos
                                     ? psl_registrable_domain(psl_builtin(), host.c_str())
                                     : nullptr;
  const std::string domain = registered == nullptr ? "" : registered;
  const bool is_public =
      is_listed(domain.substr(0, domain.find('.')),
                " gmail googlemail hotmail outlook live msn yahoo ymail aol icloud me mac protonmail proton "
                "pm gmx web t-online posteo mailbox mail email qq foxmail "
                "163 126 139 yeah sina sohu aliyun naver daum hanmail yandex rediffmail zoho fastmail "
                "tutanota free orange wanadoo libero seznam wp comcast acm ieee computer ");
  return is_public ? "" : domain;
}

}  // namespace carl
