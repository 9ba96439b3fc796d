// Papers to a network of authors, papers and venues, joined by writes, cites and appears_in.
#pragma once

#include "core/config/config.h"
#include "core/io/text_file.h"
#include "core/read/known.h"
#include "core/run/reporter.h"

namespace carl {

/// Reads data.papers, each in any of the formats. A paper is kept only if its whole year lies in
/// [since, before) and it passes the other filters; other papers leave no trace. Reports what was read and
/// what was left out. Throws InputError if no paper is left.
///
/// With a model's nodes, references also resolve to its papers, which follow the described rows, and a paper,
/// an author or a venue that is one of the model's takes its id.
Network read_bibliography(const Config::Data& data, const ReadOptions& options, Reporter& reporter);

/// The same for text that is already open, in place of data.papers.
Network read_bibliography(TextFile& file, const Config::Data& data, const ReadOptions& options,
                          Reporter& reporter);

}  // namespace carl
