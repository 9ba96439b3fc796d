// Co-authors as evidence that two mentions are one person.
#pragma once

#include "core/network/identity/mention_groups.h"

namespace carl {

/// Whether a paper of `a` has someone who also writes with `b`.
bool shares_a_coauthor(MentionGroups& groups, int a, int b);

/// Joins the groups whose names fit, and that share enough co-authors.
void join_by_coauthors(MentionGroups& groups);

}  // namespace carl
