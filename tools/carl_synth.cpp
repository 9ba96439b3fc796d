#include <fmt/format.h>

#include "core/read/formats/paper_json.h"
#include "core/read/synthetic.h"
#include "kernels/error.h"
#include "tools/command.h"

namespace carl {
namespace {

struct Arguments {
  std::string preset = "demo";
  SyntheticSize size{-1, -1, -1};
  Index seed = 0;
};

void run(const Arguments& arguments) {
  if (arguments.preset != "demo" && arguments.preset != "aminer-2") {
    throw InputError(fmt::format("--preset must be demo or aminer-2, not '{}'", arguments.preset));
  }
  const SyntheticSize preset = arguments.preset == "demo" ? SyntheticSize{} : SyntheticSize::aminer_2();
  SyntheticSize size = arguments.size;
  if (size.papers < 0) size.papers = preset.papers;
  if (size.authors < 0) size.authors = std::max<Index>(1, preset.authors * size.papers / preset.papers);
  if (size.venues < 0) size.venues = std::min(preset.venues, size.papers);
  synthesise(size, arguments.seed, [](const Paper& paper, int) { fmt::print("{}\n", to_json(paper)); });
}

}  // namespace
}  // namespace carl

int main(int argc, char** argv) {
  constexpr carl::Index kMost = 1'000'000'000;
  carl::Arguments arguments;
  carl::Command command("carl_synth", "Prints a synthetic bibliography as JSON lines.");
  command.add("--preset", "NAME", arguments.preset,
              "The counts: demo (2,000 papers, the default) or aminer-2 (483,449)");
  command.add("--papers", arguments.size.papers, 1, kMost, "Papers; the preset's authors scale with it");
  command.add("--authors", arguments.size.authors, 1, kMost, "Authors");
  command.add("--venues", arguments.size.venues, 0, kMost, "Venues");
  command.add("--seed", arguments.seed, 0, kMost, "Decides every random draw");
  return command.run(argc, argv, [&] { carl::run(arguments); });
}
