#include "core/read/formats/author_notes.h"

#include <algorithm>
#include <array>

#include "core/io/plain_words.h"
#include "core/read/formats/lists.h"
#include "core/text/characters.h"
#include "core/text/strings.h"

namespace carl {
namespace {

/// Moves the addresses out of the text.
void take_emails(std::string& text, std::vector<std::string>& emails) {
  constexpr std::string_view kAround = " \t\r\n,;:|()<>[]*\"";
  std::string rest;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find('@', done)) != std::string::npos;) {
    const std::size_t begin = std::max(text.find_last_of(kAround, at) + 1, done);
    const std::size_t end = std::min(text.find_first_of(kAround, at), text.size());
    rest.append(text, done, begin - done);
    if (begin < at && at + 1 < end) emails.push_back(text.substr(begin, end - begin));
    done = end;
  }
  text = rest.append(text, done);
}

std::string without_marks(std::string_view text) {
  std::string kept;
  UChar32 last = ' ';
  UChar32 before_last = ' ';
  const bool has_words = has_any(text, u_islower) && text.find(' ') != std::string_view::npos;
  for_each_character(text, [&](UChar32 character, std::string_view bytes) {
    const auto is_reference = [](UChar32 c) { return is_footnote_mark(c) || u_isdigit(c) != 0; };
    if (has_words && last == ',' && is_reference(before_last) && is_reference(character))
      kept.back() = u_isdigit(character) ? '/' : ' ';
    if (!is_footnote_mark(character) || (last == '&' && character == '#') || last == '\\') kept += bytes;
    before_last = last;
    last = character;
  });
  return kept;
}

bool opens_a_note(char c) {
  return c == '(' || c == '<' || c == '[';
}

bool closes_a_note(char c) {
  return c == ')' || c == '>' || c == ']';
}

}  // namespace

bool is_footnote_mark(UChar32 character) {
  static constexpr auto kMarks =
      std::to_array<UChar32>({'*', '#', '+', '^', U'†', U'‡', U'§', U'¶', U'∗', U'⋆'});
  constexpr UChar32 kInvalid = 0xFFFD;
  if (character < 0 || character == kInvalid || character == U'ª') return false;  // the last as in Mª
  return std::ranges::count(kMarks, character) > 0 || u_charType(character) == U_OTHER_SYMBOL ||
         u_getIntPropertyValue(character, UCHAR_DECOMPOSITION_TYPE) == U_DT_SUPER;
}

bool stands_between_names(std::string_view before, std::string_view after) {
  constexpr std::size_t kLongestName = 100;
  before.remove_prefix(before.size() - std::min(before.size(), kLongestName));
  after = after.substr(0, kLongestName);
  const std::string_view last = trim(before.substr(before.find_last_of(",;") + 1));
  const std::string_view next = trim(after.substr(0, after.find_first_of(",;(<[")));
  return last.find(' ') != std::string_view::npos && next.find(' ') != std::string_view::npos &&
         after.front() == ' ' && next.front() >= 'A' && next.front() <= 'Z';
}

NotedNames part_notes(std::string_view typed) {
  std::string whole(typed);
  for (const auto& [from, to] : {std::pair("<sup>", "("),
                                 {"</sup>", ")"},
                                 {"（", "("},
                                 {"）", ")"},
                                 {"“", "("},
                                 {"”", ")"},
                                 {" \"", " ("},
                                 {"\" ", ") "}})
    whole = replaced(whole, from, to);
  const std::string_view text = whole;
  NotedNames parts;
  std::string note;
  const auto end_note = [&] {
    take_emails(note, parts.emails);
    std::string affiliation = one_line(note);

    if (affiliation.size() > 1) parts.affiliations.push_back(std::move(affiliation));
    note.clear();
  };
  std::size_t closings = std::ranges::count_if(text, closes_a_note);
  std::size_t depth = 0;
  for (const char& c : text) {
    const bool closes = closes_a_note(c);
    if (closes) --closings;
    if (opens_a_note(c) && depth < closings) {
      if (depth++ > 0) note += ',';
    } else if (closes && depth > 0) {
      if (--depth > 0) continue;
      end_note();
      if (stands_between_names(parts.names, text.substr(&c - text.data() + 1))) parts.names += " and";
    } else if (depth > 0) {
      note += c;
    } else {
      parts.names += c;
    }
  }
  take_emails(parts.names, parts.emails);
  parts.names = trim(without_marks(parts.names));
  return parts;
}

std::string with_short_vowels(std::string_view name) {
  const auto lower = [&](std::size_t at) {
    return at < name.size() ? static_cast<char>(std::tolower(static_cast<unsigned char>(name[at]))) : ' ';
  };
  const auto among = [&](std::size_t at, std::string_view letters) {
    return letters.find(lower(at)) != std::string_view::npos;
  };
  std::string shorter;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool spelt_out =
        (lower(at) == 'e' && among(at - 1, "aou")) || (lower(at) == 'a' && lower(at - 1) == 'a');
    if (!spelt_out || among(at - 2, "qxy") || !among(at + 1, "bcdfghklmnprstvxz")) shorter += name[at];
  }
  return shorter;
}

bool is_placeholder(std::string_view name) {
  static constexpr auto kPlaceholders = std::to_array<std::string_view>(
      {" anon", " blind", " blinded", " double blind", " hidden", " redacted", " removed", " withheld",
       " tba", " tbd", " unknown", " none", " n a", " author", " authors"});
  const std::string plain = plain_words(name);
  return plain.starts_with(" anonym") || std::ranges::count(kPlaceholders, plain) > 0;
}

std::string without_titles(std::string_view name) {
  static constexpr auto kTitles = std::to_array<std::string_view>(
      {" dr",     " prof",     " professor", " mr",        " mrs",       " ms",       " mx",
       " sir",    " assoc",    " asst",      " associate", " assistant", " emeritus", " habil",
       " dr ing", " dipl ing", " univ prof", " prof dr",   " phd",       " ph d",     " msc",
       " m sc",   " dphil",    " rer",       " techn"});
  std::string kept;
  for (const std::string& word :
       split(replaced(replaced(replaced(name, "Dr.", "Dr. "), "Prof.", "Prof. "), "Dr. -", "Dr.-"), " ")) {
    if (word.empty() || word == "nat." || word == "med." || word == "phil.") continue;
    // In capitals, a short one may be initials, as in "Roe DR".
    const bool may_be_initials = word.size() <= 3 && word != "PHD" && !has_any(word, u_islower);
    if (may_be_initials || std::ranges::count(kTitles, plain_words(word)) == 0) {
      kept += word;
      kept += ' ';
    }
  }
  return kept.substr(0, kept.find_last_not_of(" ,") + 1);
}

}  // namespace carl
