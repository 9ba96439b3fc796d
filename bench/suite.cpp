#include "bench/suite.h"

#include <fmt/format.h>

#include "core/network/read_network.h"
#include "core/read/formats/paper_json.h"
#include "core/read/synthetic.h"
#include "kernels/loader.h"

namespace carl::bench {
namespace {

Network synthetic_network(Index papers, int threads, Reporter& reporter) {
  const SyntheticSize full = SyntheticSize::aminer_2();
  std::vector<std::string> lines;
  synthesise({papers, papers * full.authors / full.papers, std::min(full.venues, papers / 50)}, 0,
             [&](const Paper& paper, int) { lines.push_back(to_json(paper)); });
  const ScratchFolder folder(std::filesystem::temp_directory_path());
  write_lines(folder.path() / "papers.jsonl", lines);
  return read_network({.papers = {folder.path() / "papers.jsonl"}}, {.threads = threads}, reporter);
}

}  // namespace

Suite::Suite(Backend& device, std::string cpu_module, int threads, Shapes sizes, const std::string& papers,
             std::vector<std::string> pythons, double peer_seconds)
    : backend(device),
      shapes(std::move(sizes)),
      peers(std::move(pythons), peer_seconds, device.is_host(), threads, shapes.budget.seconds),
      report{.device = device.description(),
             .data = papers.empty() ? fmt::format("{} synthetic papers", shapes.papers) : papers,
             .threads = threads},
      cpu_module_(std::move(cpu_module)),
      network_(papers.empty() ? synthetic_network(shapes.papers, threads, quiet)
                              : read_network({.papers = {papers}}, {.threads = threads}, quiet)) {}

TrainingData Suite::training_data(const std::string& preset, std::vector<std::string> changes) {
  changes.push_back(fmt::format("model.dim={}", kDim));
  changes.push_back(fmt::format("text.max_tokens={}",
                                std::min(shapes.max_tokens, load_config({{}, preset}).text.max_tokens)));
  return make_training_data(load_config({{}, preset, changes}), network_, quiet, context().threads);
}

std::unique_ptr<Backend> Suite::cpu(int threads) const {
  return load_backend(cpu_module_, {.threads = threads});
}

bool Suite::tensor_cores() const {
  return report.device.find("half precision") != std::string::npos;
}

bool Suite::bf16() const {
  return report.device.find("bf16") != std::string::npos;
}

Buffer<float> Suite::random(Index rows, Index cols, float bound) {
  return random_matrix(backend, rows, cols, bound, RandomKey{++draws_});
}

}  // namespace carl::bench
