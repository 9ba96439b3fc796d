#pragma once

#include <filesystem>
#include <map>
#include <tuple>

#include "core/read/papers/paper.h"
#include "core/run/reporter.h"

namespace carl {

/// data.aliases: a table that gives authors or venues other ids, everywhere or in one paper.
class Aliases {
 public:
  /// An empty path gives none. Throws InputError for a bad row, an alias with two meanings, and a circle.
  explicit Aliases(std::filesystem::path path);

  void apply(Paper& paper);
  /// Says how many were used, and warns of those that were not.
  void report(Reporter& reporter) const;

 private:
  using Key = std::tuple<std::string, std::string, std::string>;  ///< type, alias, paper or nothing
  struct Target {
    std::string id;
    Index line = 0;
  };

  void add(Key key, Target target);
  void follow_chains();
  void rename(const char* type, const std::string& paper, Named& node);

  std::filesystem::path path_;
  std::map<Key, Target> targets_;
  std::map<Index, std::string> unused_;  ///< by line
  Index rows_ = 0;
};

}  // namespace carl
