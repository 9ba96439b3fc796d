// Which models an experiment trains.
#pragma once

#include "core/config/config.h"
#include "eval/results.h"

namespace carl::eval {

/// One setting, which is trained once for each seed.
struct Trial {
  std::string label;
  std::string key;     ///< that is swept; empty for a method
  std::string folder;  ///< the seed follows it
  std::string preset;  ///< empty for the config's own
  std::vector<std::string> assignments;
};

struct Plan {
  std::string title;
  std::vector<Trial> trials;
  std::vector<Claim> claims;
  bool popularity = true;
};

/// With no names: the default, the paper's four variants, its four baselines, and popularity. Throws
/// InputError for an unknown name.
Plan comparison(const std::vector<std::string>& methods);
std::vector<std::string> method_names();

/// Each of `sweeps` is KEY=VALUE,VALUE..., and changes that key alone.
Plan sweep(const std::string& preset, const std::vector<std::string>& sweeps);

/// Splits at the commas that stand outside brackets and braces, and leaves out empty items.
std::vector<std::string> split_list(std::string_view text);

}  // namespace carl::eval
