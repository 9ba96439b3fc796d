#include "core/read/formats/affiliations.h"

#include "core/read/formats/lists.h"
#include "core/read/names/author_name.h"
#include "core/read/names/spelling.h"
#include "core/text/strings.h"

namespace carl {
namespace {

/// At line ends, and at the semicolons that stand outside square brackets.
std::vector<std::string_view> addresses_in(std::string_view cell) {
  std::vector<std::string_view> items;
  std::size_t begin = 0;
  bool in_brackets = false;
  for (std::size_t at = 0; at <= cell.size(); ++at) {
    const char c = at < cell.size() ? cell[at] : '\n';
    if (c == '[' || c == ']' || c == '\n') in_brackets = c == '[';
    if (c != '\n' && (c != ';' || in_brackets)) continue;
    if (const std::string_view item = trim(cell.substr(begin, at - begin)); !item.empty())
      items.push_back(item);
    begin = at + 1;
  }
  return items;
}

/// Finds authors by their names.
class Byline {
 public:
  explicit Byline(std::span<const Mention> authors) : authors_(authors) {
    for (int place = 0; place < std::ssize(authors); ++place) places_.try_emplace(authors[place].name, place);
  }

  /// Or -1.
  int place_of(std::string_view name) {
    constexpr std::size_t kMostCompared = 100;
    if (const auto found = places_.find(name); found != places_.end()) return found->second;
    const std::string bare = parse_author(name).name;
    if (const auto found = places_.find(bare); found != places_.end()) return found->second;
    if (authors_.size() > kMostCompared) return -1;
    for (const Mention& author : authors_.subspan(spellings_.size()))
      spellings_.push_back(Spelling::of_person(author.name));
    const std::optional<std::size_t> closest = closest_spelling(Spelling::of_person(bare), spellings_);
    return closest ? static_cast<int>(*closest) : -1;
  }

 private:
  std::span<const Mention> authors_;
  TextMap<int, std::string_view> places_;
  std::vector<Spelling> spellings_;
};

/// Scopus puts the author first, as "Roe J., " or as "Roe, J., ".
std::string_view after_name(std::string_view item) {
  const std::size_t initials = item.find(".,");
  const std::size_t end = initials != std::string_view::npos ? initials + 1 : item.find(',');
  return end == std::string_view::npos ? "" : trim(item.substr(end + 1));
}

}  // namespace

std::vector<Paper::Affiliation> affiliations_of(const Cells& cells, std::span<const Mention> authors) {
  std::vector<Paper::Affiliation> all;
  const std::vector<std::string_view> by_place = addresses_in(cells[Field::affiliated_authors]);
  for (int place = 0; place < std::ssize(by_place) && by_place.size() == authors.size(); ++place) {
    if (const std::string_view text = after_name(by_place[place]); !text.empty())
      all.push_back({place, one_line(text)});
  }
  if (!all.empty() || (cells.affiliated.empty() && cells[Field::affiliations].empty())) return all;

  Byline byline(authors);
  for (const auto& [name, text] : cells.affiliated) all.push_back({byline.place_of(name), text});
  for (const std::string_view item : addresses_in(cells[Field::affiliations])) {
    // Web of Science writes "[Roe, Jane; Wu, Bo] An institute".
    const std::size_t closing = item.starts_with('[') ? item.find(']') : std::string_view::npos;
    if (closing == std::string_view::npos) {
      all.push_back({-1, one_line(item)});
      continue;
    }
    for (const std::string& name : split(item.substr(1, closing - 1), ";")) {
      all.push_back({byline.place_of(name), one_line(item.substr(closing + 1))});
      check_list_size(all.size());
    }
  }
  return all;
}

std::string without_addresses(std::string text) {
  constexpr std::string_view kAround = " ,;:|()<>[]*\"";
  if (text.find('@') == std::string::npos) return text;
  std::string rest;
  std::size_t done = 0;
  for (std::size_t at = text.find('@'); at != std::string::npos;) {
    const std::string_view before = std::string_view(text).substr(done, at - done);
    const std::size_t group = before.ends_with('}') ? before.rfind('{') : std::string::npos;  // {ann,bo}@
    const std::size_t begin = done + (group != std::string::npos ? group : before.find_last_of(kAround) + 1);
    const std::size_t end = std::min(text.find_first_of(kAround, at), text.size());
    const bool is_address =
        begin < at && std::string_view(text).substr(at, end - at).find('.') != std::string::npos;
    rest.append(text, done, (is_address ? begin : end) - done);
    done = end;
    at = text.find('@', end);
  }
  rest.append(text, done);
  if (rest.size() == text.size()) return text;
  for (const char* husk :
       {"Electronic address:", "E-mail:", "e-mail:", "Email:", "email:", "mailto:", "<>", "()", "[]"})
    rest = replaced(rest, husk, "");
  rest.erase(rest.find_last_not_of(" ,;:|*") + 1);
  return one_line(replaced(rest, ", )", ")"));
}

}  // namespace carl
