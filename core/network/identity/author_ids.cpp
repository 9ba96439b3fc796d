#include "core/network/identity/author_ids.h"

#include <utility>

#include "core/io/plain_words.h"
#include "core/read/formats/lists.h"
#include "core/read/names/homonyms.h"
#include "core/text/strings.h"
#include "encoder/tokeniser.h"

namespace carl {
namespace {

/// As spellings of one name, or with a slip of typing.
bool may_be_one_name(const std::string& a, const std::string& b) {
  constexpr Index kLettersPerSlip = 8;
  constexpr Index kLongestName = 100;
  Homonyms homonyms;
  homonyms.add(a, 0);
  if (!homonyms.of(b).empty()) return true;
  const Spelling ours = Spelling::of_person(a);
  const Spelling theirs = Spelling::of_person(b);
  if (ours.block() == theirs.block() && (ours.is_abbreviated() || theirs.is_abbreviated())) return true;
  const Index letters = std::max(std::ssize(ours.letters()), std::ssize(theirs.letters()));
  return letters <= kLongestName &&
         edit_distance(ours.letters(), theirs.letters()) <= letters / kLettersPerSlip;
}

/// As a nickname or a married name does, or a name in another script may.
bool share_anything(const std::string& a, const std::string& b) {
  const std::string ours = plain_words(a) + ' ';
  const std::string theirs = plain_words(b);
  if (is_ascii(ours) != is_ascii(theirs)) return true;
  const std::vector<std::string> words = split(theirs, " ");
  const auto is_shared = [&](const std::string& word) {
    return word.size() > 1 && ours.find(' ' + word + ' ') != std::string::npos;
  };
  if (std::ranges::any_of(words, is_shared)) return true;
  const Spelling first = Spelling::of_person(a);
  const Spelling second = Spelling::of_person(b);
  const bool has_initials = first.is_abbreviated() || second.is_abbreviated();
  return has_initials && first.letters().substr(0, 1) == second.letters().substr(0, 1);
}

bool has_id_and_name(const Mention& mention) {
  return !mention.source.empty() && mention.source != kAliasedIds && !mention.name.empty();
}

}  // namespace

AuthorIds::AuthorIds(const MentionTable& table) : table_(table), models_(table.mentions.size()) {
  catch_up({});
}

void AuthorIds::catch_up(const std::filesystem::path& file) {
  if (file.native() != file_.native()) {
    file_ = file;
    first_of_file_ = static_cast<int>(previous_.size());
  }
  for (auto number = static_cast<int>(previous_.size()); number < table_.mentions.size(); ++number) {
    const Mention& mention = table_.mentions[number];
    previous_.push_back(-1);
    if (!has_id_and_name(mention)) continue;
    previous_.back() = std::exchange(last_with_id_.try_emplace(mention.id, -1).first.value(), number);
  }
}

const Mention* AuthorIds::other_bearer(const Mention& author, const std::filesystem::path& file) const {
  constexpr int kMostCompared = 64;
  if (!has_id_and_name(author)) return nullptr;
  const bool is_own = author.source == kOwnIds;
  const int end_of_others = file.native() == file_.native() ? first_of_file_ : table_.mentions.size();
  std::vector<int> earlier;
  int number = value_or(last_with_id_, author.id, -1);
  for (int seen = 0; number >= 0; number = previous_[number]) {
    const Mention& mention = table_.mentions[number];
    if (++seen > kMostCompared) return nullptr;
    if (mention.source != author.source) continue;
    if (mention.name == author.name || (!author.orcid.empty() && mention.orcid == author.orcid))
      return nullptr;
    earlier.push_back(number);
  }
  // One file knows its own ids, and so do the files of one database.
  const auto may_clash = [&](int other) { return other < (is_own ? end_of_others : models_); };
  if (std::ranges::none_of(earlier, may_clash)) return nullptr;
  const auto fits = [&](int other) {
    const std::string& name = table_.mentions[other].name;
    const bool is_strict = is_own && other < models_;
    // In capitals, "BO LI" would be read as a surname with two initials.
    return may_be_one_name(name, author.name) || may_be_one_name(fold(name), fold(author.name)) ||
           (!is_strict && share_anything(name, author.name));
  };
  return std::ranges::any_of(earlier, fits) ? nullptr : &table_.mentions[earlier.back()];
}

}  // namespace carl
