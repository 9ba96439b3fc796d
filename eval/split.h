// The data, cut in two: what a method may learn from, and what it is tested on.
#pragma once

#include "core/config/config.h"
#include "core/model/network.h"
#include "core/run/reporter.h"

namespace carl::eval {

/// All that decides a test, apart from the data.
struct TestOptions {
  std::optional<double> time;          ///< where the test starts; with none, edges are held out
  Index held_percent = 10;             ///< of each relation that is tested
  std::vector<std::string> relations;  ///< to rank; with none, the paper's tasks or else every relation
  std::vector<std::string> tasks;      ///< of the paper's; with none, all
  Index seed = 0;
};

struct Split {
  Config::Data data;  ///< what training reads
  Config::Data whole_data;
  std::optional<float> start;  ///< the earliest time of the test; none where edges are held out
  Network past;
  /// The past's nodes, in the same rows and without their text, then the new nodes. Its edges are the later
  /// or held-out ones alone.
  Network later;

  [[nodiscard]] bool is_bibliography() const { return !data.papers.empty(); }
  [[nodiscard]] bool is_old(TypeId type, Row row) const { return row < past.types.count(type); }
};

/// `data` as training must read it. Throws InputError if the split lies outside its since and before.
Config::Data past_data(Config::Data data, const TestOptions& options);

/// The past is what read_network gives for past_data, so that every filter acts as it does in training.
Split read_split(const Config::Data& data, const TestOptions& options, int threads, Reporter& reporter);

/// The relations that `names` lists, or all if it is empty. Throws InputError for an unknown name.
std::vector<int> find_relations(const Network& network, const std::vector<std::string>& names);

/// For each of `ids`, its row among `known`, or kNoRow.
std::vector<Row> match_rows(const std::vector<std::string>& ids, const std::vector<std::string>& known);

}  // namespace carl::eval
