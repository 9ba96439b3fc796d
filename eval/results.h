// What an evaluation found, and its forms as a table and as JSON.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kernels/view.h"

namespace carl::eval {

struct Measure {
  std::string task;  ///< such as cocited_matched
  std::string name;  ///< such as hit@10
  Index questions = 0;
  std::string about;

  [[nodiscard]] std::string key() const { return task + '_' + name; }
};

/// By Measure::key. A score that does not apply to the method is absent.
using Scores = std::map<std::string, double>;

struct Sample {
  std::string kind;  ///< such as "author → venue"
  std::string query;
  std::vector<std::pair<std::string, double>> nearest;  ///< names and cosines
};

using Point = std::pair<double, double>;

/// nDCG@10 for one kind of list.
struct ListScores {
  std::string task;
  std::string about;
  Index questions = 0;
  double search = 0;  ///< by the model's own ranking
  double cosine = 0;
  Scores baselines;  ///< by name
};

/// One model and its scores.
struct Run {
  std::string name;                        ///< of its folder
  std::map<std::string, std::string> key;  ///< its settings, data, test, code and device
  Index seed = 0;
  Scores scores;
  std::vector<std::string> notes;
  std::optional<double> seconds;  ///< of training, where that was seen
  std::vector<Point> losses;      ///< by step
  std::vector<Sample> samples;
  std::vector<ListScores> lists;
};

struct Spread {
  double mean = 0;
  std::optional<double> deviation;  ///< the sample standard deviation, of two values or more
  std::vector<double> values;
};

/// A method, or one value of a swept key, with a run for each seed.
struct Entry {
  std::string label;
  std::string key;    ///< that is swept; empty for a method
  std::string flags;  ///< that make carl_train do the same
  std::vector<Run> runs;

  [[nodiscard]] std::optional<Spread> spread(const Measure& measure) const;
};

/// That one method beats another.
struct Claim {
  std::string text;
  std::string winner;
  std::string loser;
};

struct Results {
  std::string title;
  std::vector<std::pair<std::string, std::string>> facts;  ///< about the data and the test
  std::vector<Measure> measures;
  std::vector<Entry> entries;
  std::vector<Claim> claims;
  std::vector<std::string> notes;

  /// The runs' lists as results of their own, with an entry for each baseline.
  [[nodiscard]] Results lists() const;
  /// The swept keys, or one empty key.
  [[nodiscard]] std::vector<std::string> keys() const;
  /// The entries of a swept key, then those of none.
  [[nodiscard]] std::vector<const Entry*> entries_of(const std::string& key) const;
};

/// The lists, then the other scores, each with a row for each score and a column for each entry; then the
/// notes.
std::string to_table(const Results& results);
std::string to_json(const Results& results);
/// One page that needs no other file.
std::string to_html(const Results& results);

std::string to_json(const Run& run);
/// Gives nothing for a file that is absent or is not what to_json wrote.
std::optional<Run> read_run(const std::filesystem::path& path);

}  // namespace carl::eval
