// Papers to a network of authors, papers and venues, joined by writes, cites and appears_in.
#pragma once

#include "core/config/config.h"
#include "core/network.h"
#include "encoder/workplace.h"

namespace carl {

/// Reads data.papers. A paper is kept only if its whole year lies in [since, before); other papers leave no
/// trace. Reports what was read and what was left out. Throws InputError if no paper is left.
Network read_bibliography(const Config::Data& data, const ReadOptions& options, Reporter& reporter);

}  // namespace carl
