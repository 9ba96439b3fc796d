#include <fmt/format.h>

#include "core/api/arguments.h"
#include "core/read/formats/paper_json.h"
#include "core/read/synthetic.h"

namespace carl {

void synthetic_papers(const Synthesis& synthesis, const std::function<void(const std::string&)>& visit) {
  if (synthesis.preset != "demo" && synthesis.preset != "aminer-2")
    throw InputError(fmt::format("--preset must be demo or aminer-2, not '{}'", synthesis.preset));
  const SyntheticSize preset =
      synthesis.preset == "demo" ? SyntheticSize{.readable = true} : SyntheticSize::aminer_2();
  SyntheticSize size = preset;
  size.papers = within("--papers", synthesis.papers.value_or(preset.papers), 1, 100'000'000);
  size.authors = synthesis.authors.value_or(std::max<Index>(1, preset.authors * size.papers / preset.papers));
  size.venues = synthesis.venues.value_or(std::min(preset.venues, size.papers));
  synthesise(size, within("--seed", synthesis.seed, 0),
             [&](const Paper& paper, int) { visit(to_json(paper)); });
}

}  // namespace carl
