#include "core/io/stop_words.h"

#include <set>

namespace carl {

bool is_stop_word(std::string_view word) {
  // clang-format off
  static const std::set<std::string_view> function_words{
      "about", "above", "across", "after", "again", "against", "al", "all", "along", "already", "also",
      "although", "always", "among", "an", "and", "another", "any", "are", "around", "as", "at", "be",
      "because", "been", "before", "being", "below", "between", "beyond", "both", "but", "by", "can",
      "cannot", "could", "despite", "did", "do", "does", "done", "down", "during", "each", "e.g", "either",
      "et", "even", "ever", "every", "few", "for", "from", "further", "furthermore", "had", "has", "have",
      "having", "he", "hence", "her", "here", "hers", "herself", "him", "himself", "his", "how", "however",
      "i.e", "if", "in", "instead", "into", "is", "it", "its", "itself", "just", "less", "many", "may", "me",
      "might", "more", "moreover", "most", "much", "must", "my", "neither", "no", "nor", "not", "now", "of",
      "off", "often", "on", "once", "one", "only", "onto", "or", "other", "others", "our", "out", "over",
      "own", "per", "rather", "same", "several", "shall", "she", "should", "since", "so", "some", "still",
      "such", "than", "that", "the", "their", "them", "themselves", "then", "there", "therefore", "these",
      "they", "this", "those", "though", "through", "thus", "to", "too", "toward", "towards", "two", "under",
      "until", "up", "upon", "us", "use", "used", "using", "very", "via", "was", "we", "well", "were", "what",
      "when", "where", "whereas", "whether", "which", "while", "who", "whom", "whose", "why", "will", "with",
      "within", "without", "would", "yet", "you", "your"};
  // clang-format on
  return word.size() == 1 || word.find_first_not_of("0123456789.,") == std::string_view::npos ||
         function_words.contains(word);
}

}  // namespace carl
