// Whether two descriptions may be of one paper. docs/reference/identity.md describes the rule.
#pragma once

#include <map>

#include "core/model/mention.h"
#include "core/read/names/spelling.h"

namespace carl {

/// What tells a paper from another of the same title: by source, at most one id, and one DOI.
using FirmIds = std::map<std::string, std::string, std::less<>>;

bool contradict(const FirmIds& a, const FirmIds& b);

/// For two records that have one id: whether their titles are unlike, and no shared DOI vouches for them.
bool is_other_work(std::string_view title, std::string_view doi, std::string_view other_title,
                   std::string_view other_doi);

/// The same for two nodes. A row of data.aliases vouches for any title, and a table may spell a person's name
/// more fully than before.
bool is_retitled(const NodeSet& fresh, Row row, const NodeSet& old, Row old_row);

/// Equal for titles that count as the same.
std::string title_letters(std::string_view title);

/// Whether it has so few words, as "Editorial" does, that one author may use it often in a year.
bool is_short_title(std::string_view title);

/// For first authors, of whom either may be unknown.
bool are_strangers(const Spelling& a, const Spelling& b);

/// For two records with one DOI. The abstracts of a meeting often have that of their supplement.
bool only_share_doi(std::string_view title, const Spelling& first_author, std::string_view other_title,
                    const Spelling& other_first_author);

/// Where a paper was printed, as far as that is known.
struct Imprint {
  const Mention* venue = nullptr;
  std::string_view place, abstract;
};

/// Whether they name other venues or other pages, and no shared page or abstract vouches for them.
bool lie_apart(const Imprint& a, const Imprint& b);

}  // namespace carl
