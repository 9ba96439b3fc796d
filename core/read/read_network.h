// From the config's `data` section to a network, whatever the kind of its files.
#pragma once

#include "core/model/model.h"
#include "core/read/known.h"
#include "core/run/reporter.h"

namespace carl {

/// Reports what was read and what was left out. Throws InputError for bad input, and if no node is left.
Network read_network(const Config::Data& data, const ReadOptions& options, Reporter& reporter);

/// New papers for a model, as JSON lines in memory. Errors name them as `source`.
Network parse_papers(KnownNodes& model, const Config::Data& data, const std::string& lines,
                     const std::string& source = "request");

/// The columns that a model was trained with. A model of format 3 or earlier has only the path of its
/// aliases, so this names that file too, or warns that it is gone.
Config::Data data_for_new_papers(const Model& model, Reporter& reporter);

}  // namespace carl
