// The grammar of a list of authors, in any cell and any format.
//
// Marks such as semicolons cut a list into items, conjunctions cut an item into groups, and commas cut a
// group into units. A unit is a name, or half of one such as "Roe, Jane". Only that last question can be left
// open by the list itself, and the habits of its column or format then settle it.
#pragma once

#include <functional>

#include "core/read/names/author_name.h"

namespace carl {

/// What a comma means where the words beside it do not tell.
enum class Commas {
  inside_names,   ///< García López, Ana María
  between_names,  ///< Ann Lee, Bo Wu
  between_words,  ///< Ann, Bo
};

struct ListHabits {
  Commas commas = Commas::inside_names;
  bool is_marked = true;          ///< whether marks or lines separate the authors, so that "and" seldom does
  bool has_closing_stop = false;  ///< as PubMed's "Roe J, Wu B." has
};

/// A name is empty where an item between two marks stands for nobody, so that ids still pair up by place.
/// `ids` is their number, if there are any. Throws InputError for a list that is past the limit.
std::vector<WrittenAuthor> parse_authors(std::string_view list, const ListHabits& habits,
                                         std::size_t ids = 0);

/// Tells a column's habits from a sample of its cells.
class HabitCensus {
 public:
  /// `is_person`, if given, says whether a whole cell is a name that is known already.
  void add(std::string_view list, const std::function<bool(std::string_view)>& is_person);

  [[nodiscard]] ListHabits habits() const;
  /// Whether any comma of the sample was left to the habits.
  [[nodiscard]] bool has_commas() const { return inverted_ + listed_ + words_ + doubtful_ > 0; }

 private:
  // Counts of cells.
  int marked_ = 0;    ///< Roe, Jane; Wu, Bo
  int inverted_ = 0;  ///< Roe, Jane
  int listed_ = 0;    ///< Jane Roe, Bo Wu, Ann Lee
  int words_ = 0;     ///< Ann, Bo, Cy
  int doubtful_ = 0;  ///< García López, Ana María
  int closed_ = 0;    ///< of several names, with a full stop at the end alone
  int open_ = 0;      ///< the other cells of several names
};

}  // namespace carl
