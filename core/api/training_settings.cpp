#include "core/api/training_settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "core/text/json.h"

namespace carl {

Config config_of(const Training& training, const Model* earlier) {
  ConfigSources sources = sources_of(training.data);
  sources.preset = training.preset;
  if (!training.encoder.empty())
    sources.assignments.push_back("text.pretrained=" + json_text(training.encoder));
  Config config = earlier != nullptr ? load_config_over(earlier->config, sources) : load_config(sources);
  const std::vector<std::string>& papers = training.data.papers;
  if (!papers.empty()) config.data.papers.assign(papers.begin(), papers.end());
  if (!training.out.empty()) config.output = training.out;
  return config;
}

void check_training(const Training& training, const Config& config, bool has_several_ranks) {
  if (has_several_ranks && config.uses_skip_gram())
    throw InputError(
        fmt::format("the preset {} trains by skip-gram, which runs in one process; start it without a "
                    "launcher, or with --alone",
                    config.preset));
  if (has_several_ranks && config.output.empty())
    throw InputError("several ranks need --out, in a folder that all of them see");
  if (!training.from.empty() && training.from_engine != nullptr)
    throw InputError("give one model to go on from, not two");
  const double every = training.checkpoint_every.value_or(0);
  if (!std::isfinite(every) || every < 0) throw InputError("--checkpoint-every must be 0 or more");
}

void require_one_command(const Training& training, Ranks& ranks) {
  const Dataset& data = training.data;
  const std::vector<std::size_t> commands = ranks.gather(std::hash<std::string>()(fmt::format(
      "{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}{}", data.config, fmt::join(sources_of(data).assignments, "\t"),
      fmt::join(data.papers, "\t"), training.preset, training.encoder, training.from, training.out,
      training.resume, training.force)));
  if (ranks.is_root() && std::ranges::count(commands, commands.front()) != ranks.size())
    throw InputError(
        "the ranks train one model together, and were given different arguments; for a model from each, give "
        "--alone");
}

}  // namespace carl
