#include "eval/f1.h"

#include <map>

namespace carl::eval {

F1 f1_of(std::span<const int> right, std::span<const int> guessed) {
  struct Tally {
    double hits = 0;
    double mentions = 0;
  };
  std::map<int, Tally> tallies;
  for (std::size_t i = 0; i < right.size(); ++i) {
    tallies[right[i]].hits += right[i] == guessed[i] ? 1 : 0;
    ++tallies[right[i]].mentions;
    ++tallies[guessed[i]].mentions;
  }
  F1 f1;
  for (const auto& [number, tally] : tallies) {
    f1.macro += 2 * tally.hits / tally.mentions / std::ssize(tallies);
    f1.micro += tally.hits / std::ssize(right);
  }
  return f1;
}

}  // namespace carl::eval
