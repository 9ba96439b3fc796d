#include "core/search/named_nodes.h"

#include "core/network/node_records.h"

namespace carl {
namespace {

/// How often the model's texts and titles use the rarest of some words.
struct RarestUse {
  RarestUse(const ModelIndex& index, std::span<const std::string> words) {
    for (const std::string& word : words) {
      Index texts = 0;
      Index titles = 0;
      for (const TypeId type : index.model().text_types) {
        Keywords::Counts counts;
        index.keywords(type).count({&word, 1}, 1, counts);
        for (const Keywords::Term& term : index.keywords(type).terms(std::move(counts))) {
          for (const Keywords::Spelling& spelling : term.spellings) {
            texts += std::max(spelling.texts.count, spelling.names.count);
            titles += spelling.names.count;
          }
        }
      }
      in_texts = std::min(in_texts, texts);
      in_titles = std::min(in_titles, titles);
    }
  }

  Index in_texts = std::numeric_limits<Index>::max();
  Index in_titles = std::numeric_limits<Index>::max();
};

/// A word that no more texts have may be a surname.
Index most_uses_of_a_surname(const Model& model) {
  constexpr Index kTextsPerUse = 1000;
  Index texts = 0;
  for (const TypeId type : model.text_types) texts += model.types.count(type);
  return std::max<Index>(2, texts / kTextsPerUse);
}

/// A bibliography has an index of spellings, which is far quicker than a scan of all names.
std::vector<Row> rows_with_name(const ModelIndex& index, TypeId type, const std::string& name,
                                Likeness least) {
  const std::string& noun = index.model().types.name(type);
  if (noun != kAuthorType || !is_bibliography(index.model())) return index.names(type).find(name).same;
  const std::vector<Row> same = index.known().spelt_like(noun, name, Likeness::same);
  return same.empty() && least == Likeness::fits ? index.known().spelt_like(noun, name, least) : same;
}

std::vector<NodeId> people_named(const ModelIndex& index, Finder& finder, const std::string& text) {
  constexpr std::size_t kMostWords = 5;
  const Model& model = index.model();
  const std::vector<std::string> words = words_of(text);
  if (words.empty() || words.size() > kMostWords) return {};
  const RarestUse use(index, words);
  const Index most_uses = most_uses_of_a_surname(model);
  const bool has_initial = text.find(". ") == 1 || text.ends_with('.');
  constexpr Index kMostMentions = 30;  // of a surname that is given alone
  if (words.size() == 1 ? use.in_texts > kMostMentions : use.in_titles > most_uses && !has_initial) return {};

  std::vector<NodeId> people;
  for (TypeId type = 0; type < model.types.size(); ++type) {
    const bool are_people =
        model.types.name(type) == kAuthorType || (!index.is_document(type) && !index.is_hub(type));
    if (!are_people) continue;
    if (words.size() == 1) {
      std::ranges::copy(finder.matches(type, text), std::back_inserter(people));
      continue;
    }
    // "Black holes" fits B. Holes, so initials count only beside a word that few texts have.
    for (const Row row :
         rows_with_name(index, type, text, use.in_texts > most_uses ? Likeness::same : Likeness::fits))
      people.push_back(model.types.node(type, row));
  }
  // One word is a subject if it is in as many texts as the person has.
  const auto outweighs_texts = [&](NodeId person) { return index.histories()[person].links > use.in_texts; };
  if (words.size() == 1 && std::ranges::none_of(people, outweighs_texts)) people.clear();
  return people;
}

}  // namespace

std::vector<NodeId> nodes_named_by(const ModelIndex& index, Finder& finder, const std::string& text) {
  if (is_only_a_doi(text)) return {finder.find(text)};
  std::vector<NodeId> people = people_named(index, finder, text);
  const auto has_this_title = [&](TypeId type) { return !index.names(type).find(text).same.empty(); };
  if (people.empty() || std::ranges::any_of(index.model().text_types, has_this_title)) return {};
  std::ranges::stable_sort(people, std::greater{},
                           [&](NodeId node) { return index.histories()[node].links; });
  return people;
}

}  // namespace carl
