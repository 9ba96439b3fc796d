#include "core/model/records.h"

#include <tsl/robin_set.h>

namespace carl {
namespace {

/// Keeps the entries that have a new number. The list may end early.
template <class Entry>
void keep_numbered(const std::vector<int>& numbers, std::vector<Entry>& entries) {
  std::size_t count = 0;
  for (std::size_t old = 0; old < entries.size(); ++old) {
    if (numbers[old] >= 0) entries[count++] = entries[old];
  }
  entries.resize(count);
}

void drop_unused_mentions(std::vector<Record>& papers, std::vector<Listing> Record::* list,
                          MentionTable& table) {
  std::vector<bool> used(table.mentions.size());
  tsl::robin_set<int> groups;
  for (const Record& record : papers) {
    for (const Listing& listing : record.*list) {
      used[listing.mention] = true;
      if (const int group = table.group_of(listing.mention); group >= 0) groups.insert(group);
    }
  }
  for (int mention = 0; mention < std::ssize(table.groups); ++mention) {
    if (groups.contains(table.groups[mention])) used[mention] = true;
  }
  const std::vector<int> numbers = table.mentions.keep(used);
  keep_numbered(numbers, table.groups);
  for (Record& record : papers) {
    for (Listing& listing : record.*list) listing.mention = numbers[listing.mention];
  }
}

/// `each_number` visits a record's numbers in the dictionary.
template <class Each>
std::vector<int> drop_unused_texts(std::vector<Record>& papers, Dictionary<std::string>& texts,
                                   const Each& each_number) {
  std::vector<bool> used(texts.size());
  for (Record& record : papers) each_number(record, [&](int& number) { used[number] = true; });
  std::vector<int> numbers = texts.keep(used);
  for (Record& record : papers) each_number(record, [&](int& number) { number = numbers[number]; });
  return numbers;
}

}  // namespace

void MentionTable::settle(const NodeSet& nodes, Row row) {
  std::vector<Mention> all = mentions_of(nodes, row);
  if (std::ranges::count(all, nodes.ids[row], &Mention::id) == 0) all.push_back({nodes.ids[row]});
  for (Mention& mention : all) {
    const int number = mentions.number(std::move(mention));
    groups.resize(mentions.size(), -1);
    if (groups[number] < 0) groups[number] = row;
  }
}

void Records::drop_unused() {
  while (!table_edges.empty() && table_edges.back().empty()) table_edges.pop_back();
  drop_unused_mentions(papers, &Record::authors, authors);
  drop_unused_mentions(papers, &Record::venue, venues);
  const auto each_reference = [](Record& record, const auto& visit) {
    std::ranges::for_each(record.references, visit);
  };
  keep_numbered(drop_unused_texts(papers, references, each_reference), cited);
  drop_unused_texts(papers, phrases, [](Record& record, const auto& visit) {
    std::ranges::for_each(record.keywords, visit);
    std::ranges::for_each(record.affiliations, visit, &Affiliation::text);
  });
}

}  // namespace carl
