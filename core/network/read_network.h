// From the config's `data` section to a network, whatever the kind of its files.
#pragma once

#include "core/model/model.h"
#include "core/run/reporter.h"

namespace carl {

struct ReadOptions {
  int threads = 1;
  /// For a network that is to become a model, its ranking.outside_works. The network then keeps its records.
  /// Otherwise it has every outside work, and no records.
  std::optional<Index> min_citations{};
};

/// Whether the data is tables, and not papers. Throws InputError if it is both or neither.
bool names_tables(const Config::Data& data);

/// A paper is kept only if its whole year lies in [since, before) and it passes the other filters. Reports
/// what was read and what was left out. Throws InputError for bad input, and if no node is left.
Network read_network(const Config::Data& data, const ReadOptions& options, Reporter& reporter);

}  // namespace carl
