#include "core/read/papers/catalogue.h"

#include "core/read/formats/fields.h"
#include "core/read/papers/works.h"

namespace carl {

Mention Catalogue::number(const std::string& text) {
  const auto [entry, added] = mentions_.try_emplace(text, mentions_.size());
  if (added) {
    check_node_count(mentions() + 1);
    rows_of_mentions_.push_back(kNoRow);
    referenced_.push_back(false);
  }
  return entry->second;
}

Mention Catalogue::mention(const std::string& reference, bool in_words) {
  const Mention mention = number(reference);
  if (referenced_[mention]) return mention;
  referenced_[mention] = true;
  in_words = in_words || std::ranges::count(reference, ' ') >= 3;
  const bool plain_id = !in_words && doi_of(reference).empty();
  if (!plain_id || known_ != nullptr) references_.push_back({mention, reference, in_words, plain_id});
  return mention;
}

std::vector<std::string_view> Catalogue::open_references(const std::vector<Match>& matches) {
  std::erase_if(references_,
                [&](const Reference& reference) { return matches[reference.mention].row != kNoRow; });
  std::vector<std::string_view> texts;
  for (const Reference& reference : references_) {
    if (!reference.plain_id) texts.push_back(reference.text);
  }
  return texts;
}

void Catalogue::add_known_papers(NodeSet& papers, std::vector<Match>& matches) {
  const NodeSet& known = known_->nodes(kPaperType);
  const std::vector<Match> found = match_references(open_references(matches), known);
  auto next = found.begin();
  for (const Reference& reference : references_) {
    const Match match = reference.plain_id ? Match{} : *next++;
    if (match.row == kNoRow && reference.in_words) continue;
    const Row theirs = match.row == kNoRow ? known_->find_any(kPaperType, reference.text) : match.row;
    const std::string& id = theirs == kNoRow ? reference.text : known.ids[theirs];
    Row& row = row_of_id(id);
    if (row == kNoRow) {
      row = static_cast<Row>(papers.ids.size());
      papers.add(id, "", kNoTime);
    }
    matches[reference.mention] = {row, theirs == kNoRow ? Means::unchecked : match.by};
  }
}

std::vector<Match> Catalogue::resolve(NodeSet& papers, const std::vector<bool>& used) {
  std::vector<Match> matches;
  matches.reserve(rows_of_mentions_.size());
  for (const Row row : rows_of_mentions_) matches.push_back({row, Means::id});
  std::erase_if(references_, [&](const Reference& reference) { return !used[reference.mention]; });

  const std::vector<Match> found = match_references(open_references(matches), papers);
  auto next = found.begin();
  for (const Reference& reference : references_) {
    if (!reference.plain_id) matches[reference.mention] = *next++;
  }
  if (known_ != nullptr) add_known_papers(papers, matches);
  return matches;
}

std::vector<Row> Catalogue::list_outside(const std::vector<Match>& matches, const std::vector<bool>& used,
                                         int threads, OutsideWorks& outside) && {
  std::vector<Works::Reference> by_mention(mentions());
  for (const auto& [text, mention] : mentions_) by_mention[mention] = {text, true};
  for (const Reference& reference : references_) by_mention[reference.mention].plain_id = reference.plain_id;
  std::vector<Mention> open;
  std::vector<Works::Reference> references;
  for (Mention mention = 0; mention < std::ssize(used); ++mention) {
    if (!used[mention] || (matches[mention].row != kNoRow && matches[mention].by != Means::unchecked))
      continue;
    open.push_back(mention);
    references.push_back(by_mention[mention]);
  }
  const std::vector<Row> found = Works::gather(references, threads, outside.works);
  std::vector<Row> rows(used.size(), kNoRow);
  for (std::size_t i = 0; i < open.size(); ++i) rows[open[i]] = found[i];

  return rows;
}

}  // namespace carl
