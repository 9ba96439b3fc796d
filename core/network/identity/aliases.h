#pragma once

#include <map>
#include <tuple>

#include "core/config/config.h"
#include "core/model/mention.h"
#include "core/run/reporter.h"

namespace carl {

/// data.aliases: a table that gives authors, venues or papers other ids, everywhere or in one paper.
class Aliases {
 public:
  /// The table's rows, if there is one, override those that a model has `stored`. Throws InputError for a bad
  /// row, an alias with two meanings, and a circle.
  Aliases(const Config::Data& data, std::span<const Alias> stored);

  [[nodiscard]] bool empty() const { return targets_.empty(); }

  /// The id to use in the place of this one, or null. `papers` are the ids of the paper in which it stands.
  const std::string* target(std::string_view type, const std::string& id,
                            std::initializer_list<std::string_view> papers = {});
  /// Each with the id at the end of its chain.
  [[nodiscard]] std::vector<Alias> rows() const;
  /// Says how many of the table's were used, and warns of those that were not.
  void report(Reporter& reporter) const;

 private:
  using Key = std::tuple<std::string, std::string, std::string>;  ///< type, alias, paper or nothing
  struct Target {
    std::string id;
    Index line = 0;
  };

  void read(const Config::Data& data);
  void add(Key key, Target target);
  void follow_chains();

  std::filesystem::path path_;
  std::map<Key, Target> targets_;
  std::map<Index, std::string> unused_;  ///< by line
  Index rows_ = 0;
};

}  // namespace carl
