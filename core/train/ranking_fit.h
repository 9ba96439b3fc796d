// Fits the ranking, with no labels but the data's own edges. docs/ranking.md describes it.
#pragma once

#include "core/run/context.h"
#include "core/train/rehearsal.h"

namespace carl {

/// A scorer for each kind of list that has enough questions about the later part, which `past` must not have
/// seen. Reports how well each does. It runs on the CPU, whatever the context's device.
Scorers fit_ranking(const RunContext& context, const Model& past, const Network& later);

}  // namespace carl
