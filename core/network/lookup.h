// Looks queries and submissions up in a model, which does not change.
#pragma once

#include "core/config/config.h"
#include "core/network/identity/aliases.h"
#include "core/network/known.h"
#include "core/read/formats/paper.h"
#include "core/run/reporter.h"

namespace carl {

/// Throws InputError unless the model has the types of a bibliography.
void require_bibliography(const Topology& model);

/// The model's paper with the record's id or DOI or, unless names are `exact`, its title, year and first
/// author. Otherwise kNoRow. An id counts even under another title, unless it is only a file's key or was
/// made up.
Row find_paper(const KnownNodes& model, const Paper& paper, Aliases& aliases, bool exact);

/// The network of the data's papers or tables alone, in which a node that the model has bears its id there.
/// The model's papers that they cite, and ids that nobody has, follow the described rows. Reports what was
/// read.
Network look_up(const KnownNodes& model, const Config::Data& data, bool submissions, int threads,
                Reporter& reporter);

/// The same for papers that are read already, and whose names are exact.
Network look_up(const KnownNodes& model, std::vector<Paper> papers);

}  // namespace carl
