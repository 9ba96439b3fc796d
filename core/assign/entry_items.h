// Takes an entry that states a conflict apart, into the people, institutions and ids that it may name.
#pragma once

#include <string>
#include <vector>

namespace carl {

/// Its form seldom tells what an item is, so it holds each thing that it may be. The others are empty.
struct EntryItem {
  std::string text{};
  std::vector<std::string> keys{};  ///< labels, ids and addresses
  std::string name{}, domain{}, institution{};
  bool is_person = false;    ///< whether it looks like a whole name, an address or a member's id
  bool may_be_note = false;  ///< as what follows a colon, a dash or an institution may
  bool is_aside = false;     ///< surely a note, which counts only if it names someone
};

/// Reads lists, notes, and HotCRP's "All (A; B) - a note". A placeholder such as "none" has no items.
std::vector<EntryItem> items_of_entry(const std::string& entry);

/// The two sides of an item's comma, if it has one.
std::vector<EntryItem> halves_of(const EntryItem& item);

}  // namespace carl
