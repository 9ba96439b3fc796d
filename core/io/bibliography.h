// Papers to a network of authors, papers and venues, joined by writes, cites and appears_in.
#pragma once

#include <filesystem>
#include <optional>

#include "core/network.h"
#include "encoder/workplace.h"

namespace carl {

struct BibliographyOptions {
  /// A paper is kept only if its whole year lies in [since, before). Other papers leave no trace.
  std::optional<double> since;
  std::optional<double> before;
  /// Whether a cited paper with no record of its own becomes a node. New papers cite a model's papers so.
  bool keep_cited = false;
  int threads = 1;
};

/// Reports what was read and what was left out. Throws InputError if no paper is left.
Network read_bibliography(const std::vector<std::filesystem::path>& files, const BibliographyOptions& options,
                          Reporter& reporter);

}  // namespace carl
