#include <fmt/format.h>

#include "tools/command.h"

int main(int argc, char** argv) {
  constexpr std::int64_t kMost = 1'000'000'000;
  carl::Synthesis synthesis;
  carl::Command command("carl_synth", "Prints a synthetic bibliography as JSON lines.");
  command.add("--preset", "NAME", synthesis.preset,
              "The counts: demo (2,000 papers, the default) or aminer-2 (483,449)");
  command.add("--papers", synthesis.papers, 1, kMost, "Papers; the preset's authors scale with it");
  command.add("--authors", synthesis.authors, 1, kMost, "Authors");
  command.add("--venues", synthesis.venues, 0, kMost, "Venues");
  command.add("--seed", synthesis.seed, 0, kMost, "Decides every random draw");
  return command.run(argc, argv, [&] {
    carl::synthetic_papers(synthesis, [](const std::string& line) { fmt::print("{}\n", line); });
  });
}
