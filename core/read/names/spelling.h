// How the spellings of two names compare, and those of two titles.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace carl {

enum class Likeness {
  differs,
  fits,  ///< one may be short for the other: "J. Roe" or "Jane Roe" for "Jane A. Roe"
  same,  ///< but for letter case, accents, hyphens, order and punctuation
};

/// A name in lower case, without accents or punctuation, and with the surname last.
class Spelling {
 public:
  static Spelling of_person(std::string_view name);
  static Spelling of_venue(std::string_view name);

  [[nodiscard]] Likeness compare(const Spelling& other) const;
  /// For a name such as "Roe Jane", where nothing shows which word is the surname, the other reading.
  [[nodiscard]] std::optional<Spelling> swapped() const;

  /// "Eduard Roe" for "M. Eduard Roe", who may go by the second name.
  [[nodiscard]] std::optional<Spelling> without_first_initial() const;

  /// Names that are the same share one of these two.
  [[nodiscard]] const std::string& letters() const { return letters_; }
  [[nodiscard]] const std::string& as_written() const { return written_; }
  /// Names of people that fit share this: the first initial and the surname's last word.
  [[nodiscard]] std::string block() const;
  [[nodiscard]] std::string_view surname() const { return words_.empty() ? "" : word(words_.size() - 1); }
  [[nodiscard]] std::vector<std::string_view> words() const;
  /// That tells homonyms apart, as in "Wei Wang 0001"; empty if there is none. Names that fit have the same.
  [[nodiscard]] std::string number() const;
  /// Whether a person's first name is missing or may be initials.
  [[nodiscard]] bool is_abbreviated() const;
  [[nodiscard]] bool is_one_word() const { return words_.size() < 2; }
  [[nodiscard]] bool has_middle_name() const { return words_.size() > 2; }

 private:
  struct Word {
    std::uint16_t end = 0;        ///< in letters_
    bool capitals = false;        ///< and short, so that it may be a run of initials
    bool hyphenated = false;      ///< to the word before
    std::uint32_t accents = 0;    ///< a hash of its letters as written, if any is not ASCII
    bool opens_subtitle = false;  ///< of a venue
  };
  struct Part;
  struct Parser;

  [[nodiscard]] std::string_view word(std::size_t place) const;
  [[nodiscard]] std::vector<Part> parts(bool as_initials) const;
  /// Reads a short word in capitals both as a name and as initials. Names that are the same give `best`.
  [[nodiscard]] Likeness compare_given_names(const Spelling& other, Likeness best) const;
  [[nodiscard]] bool has_other_accents(const Spelling& other) const;
  [[nodiscard]] bool abbreviates(const Spelling& venue) const;
  void move_to_end(std::size_t words);

  std::string letters_;
  std::string written_;  ///< empty for a reading that was never written so
  std::string suffix_;   ///< Jr., or a number that tells homonyms apart
  std::vector<Word> words_;
  bool order_is_sure_ = true;
  bool is_venue_ = false;
};

/// The only one of the list that is the same as the name, or else that fits it, or else that has its block.
std::optional<std::size_t> closest_spelling(const Spelling& name, std::span<const Spelling> list);

/// Whether two titles differ by more than a correction, markup or a subtitle. An empty one is like any.
bool are_unlike(std::string_view title, std::string_view other);

}  // namespace carl
