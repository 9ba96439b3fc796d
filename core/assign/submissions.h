#pragma once

#include "core/assign/round.h"
#include "core/config/config.h"
#include "core/network/known.h"
#include "core/run/reporter.h"

namespace carl {

/// Sets the round's papers, their declarations and the unreviewed ids from data.papers. Records with one id
/// are one submission, so its authors or topics may come from further files. No others are merged. Throws
/// InputError.
void read_submissions(const Config::Data& data, const KnownNodes& known, Reporter& reporter, Round& round);

/// Throws InputError, with the remedy, unless the list of submissions that name no author is empty.
void refuse_unread_authors(std::span<const std::string> ids, std::size_t submissions);

}  // namespace carl
