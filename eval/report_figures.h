// The report's grids of figures, as HTML. Each is empty where there is nothing to show.
#pragma once

#include "eval/results.h"

namespace carl::eval {

/// The scores that are plotted: of each ranking, the first cutoff.
std::vector<Measure> headline_measures(const Results& results);
/// With its key, for a value of a sweep.
std::string full_label(const Entry& entry);

std::string strip_figures(const Results& results);
std::string sweep_figures(const Results& results, const std::string& key);
std::string loss_figures(const Results& results);
std::string sample_figures(const Results& results);

}  // namespace carl::eval
