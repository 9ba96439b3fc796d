#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/suite.h"
#include "core/api/arguments.h"
#include "kernels/error.h"
#include "kernels/loader.h"
#include "tools/command.h"

namespace carl::bench {
namespace {

const std::vector<std::pair<std::string, void (*)(Suite&)>> kBenchmarks{{"roofs", roofs},
                                                                        {"gru", gru},
                                                                        {"triplet", triplet_loss},
                                                                        {"softmax", softmax_loss},
                                                                        {"regulariser", regulariser},
                                                                        {"adam", adam},
                                                                        {"top-k", top_k},
                                                                        {"sampler", sampler},
                                                                        {"word2vec", word_vectors},
                                                                        {"skip-gram", walk_vectors},
                                                                        {"step", step},
                                                                        {"transformer", transformer},
                                                                        {"sentences", sentences},
                                                                        {"threads", second_thread}};

std::vector<std::string> names() {
  std::vector<std::string> all(kBenchmarks.size());
  std::ranges::transform(kBenchmarks, all.begin(), [](const auto& benchmark) { return benchmark.first; });
  return all;
}

struct Arguments {
  Hardware hardware;
  std::string module, papers, encoder, onnx;
  std::vector<std::string> only, pythons;
  std::optional<double> peer_seconds;
  bool json = false;
  bool quick = false;
  bool fp32 = false;
  bool peers = false;
};

void run(Arguments arguments) {
  for (const std::string& name : arguments.only) {
    if (std::ranges::count(names(), name) == 0)
      throw InputError(fmt::format("--only takes {}; not '{}'", fmt::join(names(), ", "), name));
  }
  if (!arguments.peers && !arguments.pythons.empty()) throw InputError("--python needs --peers");
  if (arguments.encoder.empty() &&
      (std::ranges::count(arguments.only, "sentences") > 0 || !arguments.onnx.empty()))
    throw InputError("`sentences` and --onnx need --encoder");
  if (arguments.peers && arguments.pythons.empty()) arguments.pythons = {"python3"};

  const auto [device, threads] = Processors(arguments.hardware);
  const BackendOptions options{threads, !arguments.fp32, !arguments.fp32 && bf16_can_be_faster()};
  Reporter quiet;
  // Each benchmark checks its own result, so a card with one broken kernel still shows the others.
  const std::unique_ptr<Backend> backend = arguments.module.empty() ? open_device(device, options, {}, quiet)
                                                                    : load_backend(arguments.module, options);
  const Shapes full = backend->is_host() ? Shapes::cpu() : Shapes::gpu();
  Suite suite(*backend, arguments.module.empty() ? cpu_modules(options.bf16).front() : arguments.module,
              options.threads, arguments.quick ? Shapes::quick() : full, arguments.papers, arguments.pythons,
              arguments.peer_seconds.value_or(1800));
  suite.encoder = arguments.encoder;
  suite.onnx = arguments.onnx;

  for (const auto& [name, benchmark] : kBenchmarks) {
    if (name != "roofs" && !arguments.only.empty() && std::ranges::count(arguments.only, name) == 0) continue;
    try {
      fmt::print(stderr, "{} took {:.1f} s\n", name,
                 host_seconds(std::bind_front(benchmark, std::ref(suite))));
    } catch (const std::runtime_error& error) {
      suite.report.failures.push_back(fmt::format("{}: {}", name, error.what()));
    }
  }
  fmt::print("{}", arguments.json ? suite.report.json() : suite.report.table());
  require(suite.report.failures.empty(), fmt::to_string(fmt::join(suite.report.failures, "; ")));
}

}  // namespace
}  // namespace carl::bench

int main(int argc, char** argv) {
  carl::bench::Arguments arguments;
  carl::Command command("carl_bench", "Checks and times the kernels, the sampler and whole training steps.");
  command.add_device_flags(arguments.hardware);
  command.add("--module", "NAME", arguments.module,
              "A back-end module, such as cpu_avx2, in place of --device");
  command.add("--fp32", arguments.fp32, "Keeps a GPU off its tensor cores, and a CPU off bf16");
  command.add("--only", "NAME", arguments.only,
              fmt::format("Some of {}; the roofs always run", fmt::join(carl::bench::names(), ", ")));
  command.add("--papers", "FILE", arguments.papers, "Papers as JSON lines, in place of synthetic ones");
  command.add("--encoder", "NAME", arguments.encoder,
              "A pretrained encoder for `sentences`, as carl_train takes it");
  command.add("--onnx", "FILE", arguments.onnx,
              "The same encoder as an ONNX file, for ONNX Runtime as its peer");
  command.add("--peers", arguments.peers,
              "Also times PyTorch, and gensim and GRAPE on the CPU or cuDNN on a GPU");
  command.add("--python", "PATH", arguments.pythons,
              "Interpreters; each peer takes the first that can run it. The default is python3");
  command.add_seconds("--peer-seconds", arguments.peer_seconds,
                      "The time that each peer may take in all; 1800 by default");
  command.add("--quick", arguments.quick, "Tiny shapes: every check, and timings that mean nothing");
  command.add("--json", arguments.json, "Prints JSON in place of the table");
  return command.run(argc, argv, [&] { carl::bench::run(arguments); });
}
