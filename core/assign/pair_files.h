// Tables with a paper and a member on each row: bids, and declared conflicts.
#pragma once

#include "core/assign/round.h"
#include "core/config/config.h"
#include "core/run/reporter.h"

namespace carl {

enum class PairFile { conflicts, bids };

/// Adds to the round, which has its papers and members. Throws InputError.
void read_pair_file(const std::filesystem::path& path, PairFile kind, const Config::Data& data,
                    Reporter& reporter, Round& round);

}  // namespace carl
