#include "core/read/names/list_parts.h"

#include <algorithm>
#include <array>

#include "core/read/formats/author_notes.h"
#include "core/read/formats/lists.h"
#include "core/read/names/author_name.h"
#include "core/text/characters.h"
#include "core/text/strings.h"

namespace carl {
namespace {

struct Separator {
  std::string_view text;
  Joint joint;
};

/// The Spanish "y" and the Portuguese "e" are not among them, as they also stand inside surnames.
constexpr auto kSeparators = std::to_array<Separator>({
    {";", Joint::mark},
    {"|", Joint::mark},
    {"；", Joint::mark},
    {"、", Joint::mark},
    {"؛", Joint::mark},
    {"•", Joint::mark},
    {"・", Joint::mark},
    {" / ", Joint::mark},
    {" · ", Joint::mark},
    {"\t", Joint::mark},
    {"\n", Joint::line},
    {" and ", Joint::conjunction},
    {" AND ", Joint::conjunction},
    {" & ", Joint::conjunction},
    {" &amp; ", Joint::conjunction},
    {" und ", Joint::conjunction},
    {" et ", Joint::conjunction},
    {" и ", Joint::conjunction},
    {" och ", Joint::conjunction},
    {" og ", Joint::conjunction},
    {",", Joint::comma},
    {"，", Joint::comma},
    {"،", Joint::comma},
});

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

bool opens_bracket(std::string_view text) {
  return starts_with_any(text, {"(", "<", "[", "（"});
}

bool closes_bracket(std::string_view text) {
  return starts_with_any(text, {")", ">", "]", "）"});
}

class Cutter {
  static constexpr std::size_t kLongestName = 100;

 public:
  explicit Cutter(std::string_view list)
      : list_(list),
        has_words_(has_any(list, u_islower) && list.find(' ') != std::string_view::npos),
        is_numbered_(list.starts_with("1. ") || list.starts_with("1) ")) {
    for (std::size_t at = 0; at < list.size(); ++at) closings_ += closes_bracket(list.substr(at)) ? 1 : 0;
  }

  std::vector<ListPart> cut() && {
    if (is_numbered_) begin_ = ordinal_at(0);
    for (std::size_t at = begin_; at < list_.size();) {
      const auto byte = static_cast<unsigned char>(list_[at]);
      at += std::isalnum(byte) != 0 ? 1 : step(at);
    }
    end_part(list_.size(), list_.size(), Joint::line);
    return std::move(parts_);
  }

 private:
  /// Returns how many bytes it has dealt with.
  std::size_t step(std::size_t at) {
    const std::string_view rest = list_.substr(at);
    if (rest.starts_with("<sup>")) return std::min(rest.substr(0, 64).find("</sup>"), std::size_t{64});
    if (rest.starts_with("<br>") && depth_ == 0) {
      --closings_;
      end_part(at, at + 4, Joint::mark);
      return 4;
    }
    if (opens_bracket(rest) && depth_ < closings_) ++depth_;
    if (closes_bracket(rest)) {
      --closings_;
      const bool ends_note = depth_ == 1;
      if (depth_ > 0) --depth_;
      if (ends_note && stands_between_names(words_so_far(), rest.substr(1)))
        end_part(at + 1, at + 1, Joint::mark);
    }
    if (depth_ > 0) return 1;
    if (const std::size_t bytes = rest[0] == ' ' || rest[0] == '\n' ? bullet_at(at + 1) : 0; bytes > 0) {
      end_part(at, at + 1 + bytes, Joint::mark);
      return bytes + 1;
    }
    for (const auto& [text, joint] : kSeparators) {
      if (rest[0] != text[0] || !rest.starts_with(text) || !separates(text, at)) continue;
      end_part(at, at + text.size(), joint);
      return text.size();
    }
    return 1;
  }

  /// The bytes of a "2. " there, or 0.
  [[nodiscard]] std::size_t ordinal_at(std::size_t at) const {
    const std::string_view rest = list_.substr(at, 6);
    const std::size_t digits = std::min(rest.find_first_not_of("0123456789"), rest.size());
    return digits > 0 && starts_with_any(rest.substr(digits), {". ", ") "}) ? digits + 2 : 0;
  }

  /// The bytes of an ordinal, or of any symbol that stands alone between two names, with its space; or 0.
  [[nodiscard]] std::size_t bullet_at(std::size_t at) const {
    if (at >= list_.size() || std::isalpha(static_cast<unsigned char>(list_[at])) != 0) return 0;
    if (is_numbered_) return ordinal_at(at);
    const UChar32 character = character_at(at);
    if (!is_footnote_mark(character) && !(character > 0 && u_charType(character) == U_MATH_SYMBOL)) return 0;
    const std::size_t end = std::min(at + U8_LENGTH(character), list_.size());
    return stands_between_names(list_.substr(begin_, at - begin_), list_.substr(end)) ? end + 1 - at : 0;
  }

  [[nodiscard]] std::string_view words_so_far() const {
    const std::string_view start = list_.substr(begin_, kLongestName);
    return start.substr(0, start.find_first_of("(<["));
  }

  [[nodiscard]] UChar32 character_at(std::size_t at) const {
    while (at > 0 && at < list_.size() && U8_IS_TRAIL(list_[at])) --at;
    UChar32 first = -1;
    for_each_character(list_.substr(std::min(at, list_.size()), U8_MAX_LENGTH),
                       [&](UChar32 character, std::string_view) {
                         if (first < 0) first = character;
                       });
    return first;
  }

  [[nodiscard]] bool separates(std::string_view separator, std::size_t at) const {
    if (separator == ";") return is_separating_semicolon(list_, at);
    if (separator == "\t")
      return stands_between_names(list_.substr(begin_, at - begin_),
                                  ' ' + one_line(list_.substr(at, kLongestName)));
    if (separator.starts_with(' ')) return !opens_with_et_al(list_.substr(at + 1));
    const UChar32 before = at == 0 ? -1 : character_at(at - 1);
    const UChar32 after = character_at(at + separator.size());
    // Between kana, this dot joins the parts of a foreign name.
    if (separator == "・")
      return u_hasBinaryProperty(before, UCHAR_IDEOGRAPHIC) != 0 &&
             u_hasBinaryProperty(after, UCHAR_IDEOGRAPHIC) != 0;
    const auto is_reference = [](UChar32 character) {
      return is_footnote_mark(character) || u_isdigit(character) != 0;
    };
    return separator != "," || !has_words_ || !is_reference(before) || !is_reference(after);  // Ann Lee1,2
  }

  void end_part(std::size_t end, std::size_t next, Joint next_joint) {
    parts_.push_back({list_.substr(begin_, end - begin_), joint_});
    check_list_size(parts_.size());
    begin_ = next;
    joint_ = next_joint;
  }

  std::string_view list_;
  bool has_words_, is_numbered_;
  std::size_t closings_ = 0;  ///< of brackets, that are yet to come
  std::size_t depth_ = 0;
  std::size_t begin_ = 0;
  Joint joint_ = Joint::line;
  std::vector<ListPart> parts_;
};

}  // namespace

std::vector<ListPart> cut_list(std::string_view list) {
  return Cutter(list).cut();
}

}  // namespace carl
