#pragma once

#include "core/assign/assign.h"

namespace carl {

/// Stands near the start of the report of every release.
inline constexpr std::string_view kReportTitle = "<title>Reviewer assignment</title>";

/// A page that needs no other file: the summary, what the chair should look at, and then every submission
/// and every member.
std::string assignment_report(const Round& round, const Outcome& outcome,
                              std::span<const std::string> summary);

}  // namespace carl
