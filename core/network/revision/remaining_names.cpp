#include "core/network/revision/remaining_names.h"

#include <fmt/format.h>

#include <ranges>

#include "core/io/plain_words.h"
#include "core/model/distinct.h"
#include "core/network/node_records.h"
#include "core/read/formats/lists.h"
#include "core/read/names/spelling.h"
#include "core/text/strings.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

/// The places in the list at which the test holds.
template <class Test>
std::vector<Index> places_where(Index count, int threads, const Test& test) {
  std::vector<char> holds(count);
  parallel_each(count, threads, [&](Index i) { holds[i] = test(i) ? 1 : 0; });
  std::vector<Index> places;
  for (Index i = 0; i < count; ++i) {
    if (holds[i] != 0) places.push_back(i);
  }
  return places;
}

}  // namespace

RemovedNames::RemovedNames(const Model& model, std::span<const NodeId> removed) {
  for (const NodeId node : removed) {
    const TypeId type = model.types.type_of(node);
    if (is_bibliography(model) && type != model.type_named(kAuthorType)) continue;
    for (const Mention& mention : mentions_of(model.nodes[type], model.types.row_of(node))) {
      const std::string& written = mention.name.empty() ? mention.id : mention.name;
      Name name{plain_words(written) + ' '};
      if (name.whole.find_first_not_of(" 0123456789") == std::string::npos) continue;
      const Spelling spelling = Spelling::of_person(written);
      for (const std::string& word : split(name.whole, " ")) {
        const bool is_given =
            !word.empty() && word != spelling.surname() && spelling.letters().starts_with(word);
        if (is_given && name.given.empty()) name.given = word;
      }
      if (!name.given.empty()) name.surname = spelling.surname();
      names_.push_back(std::move(name));
    }
  }
  sort_distinct(names_);
}

bool RemovedNames::is_in(const Name& name, std::string_view words) {
  constexpr std::size_t kMostInitials = 3;
  // Some scripts have no spaces around a name.
  if (words.find(is_ascii(name.whole) ? name.whole : trim(name.whole)) != std::string_view::npos) return true;
  if (name.surname.empty() || words.find(' ' + name.surname + ' ') == std::string_view::npos) return false;
  const std::vector<std::string> all = split(words, " ");
  const auto is_given = [&](Index at, std::size_t longest_initials) {
    if (at < 0 || at >= std::ssize(all) || all[at].empty()) return false;
    return all[at] == name.given || (all[at].size() <= longest_initials && all[at][0] == name.given[0]);
  };
  for (Index at = 0; at < std::ssize(all); ++at) {
    if (all[at] == name.surname &&
        (is_given(at + 1, kMostInitials) || is_given(at - 1, 2) || is_given(at - 2, 1)))
      return true;
  }
  return false;
}

bool RemovedNames::are_in(std::string_view text) const {
  if (names_.empty() || text.empty()) return false;
  const std::string words = plain_words(text) + ' ';
  return std::ranges::any_of(names_, [&](const Name& name) { return is_in(name, words); });
}

bool RemovedNames::show_in(std::string_view text) const {
  constexpr std::size_t kShortestSurname = 4;
  if (are_in(text)) return true;
  const auto is_key_or_address = [&](std::string_view word) {
    if (word.find_first_of("@0123456789") == std::string_view::npos) return false;
    const std::string plain = plain_words(word);
    return std::ranges::any_of(names_, [&](const Name& name) {
      return name.surname.size() >= kShortestSurname && plain.find(name.surname) != std::string::npos;
    });
  };
  return std::ranges::any_of(std::views::split(text, ' '),
                             [&](auto word) { return is_key_or_address({word.begin(), word.end()}); });
}

void RemovedNames::find_in_nodes(const Topology& network, int threads,
                                 std::vector<std::string>& lines) const {
  for (TypeId type = 0; type < network.types.size(); ++type) {
    const NodeSet& nodes = network.nodes[type];
    const auto has_name = [&](Index i) {
      const auto row = static_cast<Row>(i);
      return show_in(nodes.ids[row]) || show_in(nodes.names[row]) || show_in(entry_of(nodes.mentions, row));
    };
    const auto has_text = [&](Index i) { return show_in(entry_of(nodes.texts, static_cast<Row>(i))); };
    for (const Index row : places_where(std::ssize(nodes.ids), threads, has_name))
      lines.push_back(fmt::format("the id or name of {}:{}", network.types.name(type), nodes.ids[row]));
    for (const Index row : places_where(std::ssize(nodes.ids), threads, has_text))
      lines.push_back(fmt::format("the text of {}:{}", network.types.name(type), nodes.ids[row]));
  }
}

void RemovedNames::find_in_records(const Records& records, int threads,
                                   std::vector<std::string>& lines) const {
  const auto numbers_in = [&](const Dictionary<std::string>& texts) {
    return places_where(texts.size(), threads, [&](Index i) { return show_in(texts[static_cast<int>(i)]); });
  };
  const std::vector<Index> references = numbers_in(records.references);
  const std::vector<Index> phrases = numbers_in(records.phrases);
  for (const Record& record : records.papers) {
    const auto list = [&](std::string_view what, const std::string& text) {
      lines.push_back(fmt::format("{} of the record {}: {}", what, record.id, text));
    };
    for (const int reference : record.references) {
      if (std::ranges::binary_search(references, reference))
        list("a reference", records.references[reference]);
    }
    for (const int keyword : record.keywords) {
      if (std::ranges::binary_search(phrases, keyword)) list("a keyword", records.phrases[keyword]);
    }
    for (const Affiliation& affiliation : record.affiliations) {
      if (std::ranges::binary_search(phrases, affiliation.text))
        list("an affiliation", records.phrases[affiliation.text]);
    }
    for (const Listing& author : record.authors) {
      const std::string& name = records.authors.mentions[author.mention].name;
      if (author.node == kNoRow && show_in(name)) list("an author", name);
    }
    if (show_in(record.title) || show_in(record.abstract))
      lines.push_back("the text of the record " + record.id);
  }
}

void RemovedNames::report(const Topology& network, const Records& records, int threads,
                          Reporter& reporter) const {
  if (names_.empty()) return;
  std::vector<std::string> lines;
  find_in_nodes(network, threads, lines);
  find_in_records(records, threads, lines);
  if (lines.empty()) return reporter.note("No text or reference of the model has a removed name");
  reporter.note(
      fmt::format("A removed name, or a homonym, is still in {}:", counted(std::ssize(lines), "place")));
  for (const std::string& line : lines) reporter.note("  " + line);
}

}  // namespace carl
