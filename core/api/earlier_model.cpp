#include "core/api/earlier_model.h"

#include <fmt/format.h>

#include "core/api/updating.h"
#include "core/model/news.h"

namespace carl {
namespace {

void refuse_settings_for_records(const Config& config) {
  Config plain = config;
  plain.data = load_config({}).data;
  if (to_yaml(plain) == to_yaml(config)) return;
  throw InputError(
      "with --from, the keys of `data` apply to new records, and none are given; to filter the model's "
      "own, train from the start, and to merge them, use carl_edit --aliases");
}

/// A run that wrote its model over the one that it began with leaves only that model's key to tell of it.
bool is_result_of_this_run(const Engine::State& earlier, const Config& config, Index steps) {
  return earlier.source.provenance.has_model_of(config.output) &&
         parse_key(earlier.source.origin)[kFurtherSteps] == std::to_string(steps);
}

}  // namespace

std::unique_ptr<Engine::State> copy_for_training(Engine::State& original, const Processors& processors) {
  original.check_files();
  const std::scoped_lock one_thread(original.stamping);
  ModelSource source{.origin = original.source.origin, .provenance = original.source.provenance};
  return std::make_unique<Engine::State>(MappedModel{original.model}, std::move(source), processors);
}

void add_new_records(const Training& training, const Config& config, Engine::State& earlier,
                     Reporter& reporter) {
  if (config.data.papers.empty() && config.data.nodes.empty() && config.data.edges.empty()) {
    refuse_settings_for_records(config);
    return;
  }
  reporter.stage("reading");
  Dataset data = training.data;
  std::erase_if(data.settings, [](const std::string& setting) { return !fold(setting).starts_with("data"); });
  const auto read = [&](Session&) { return addition_of({data}, earlier.model, reporter); };
  const auto apply = [&](Update& update) { earlier.model = update.apply(std::move(earlier.model)); };
  Reporter quiet;  // what the model lacks, it is about to learn
  with_update(earlier, Call(&reporter), read, {}, quiet, apply);
  earlier.forget_indexes();
}

bool has_nothing_to_learn(const Training& training, const Config& config, const Engine::State& earlier,
                          const CheckpointFile* checkpoints, Reporter& reporter) {
  const News news(earlier.model);
  if (news.nodes + news.edges > 0) return false;
  const bool is_resuming = training.resume && checkpoints != nullptr;
  const bool has_checkpoint = is_resuming && std::filesystem::exists(checkpoints->path());

  // A number of steps is taken even with no news, unless this very run has taken them already.
  if (const std::optional<Index> steps = config.train.max_steps) {
    const bool has_finished =
        is_resuming && !has_checkpoint && is_result_of_this_run(earlier, config, *steps);
    if (has_finished) reporter.note("This run has finished already");
    return has_finished;
  }
  if (has_checkpoint)
    throw InputError(fmt::format(
        "{} is of another run, as this one has nothing new to learn; give the records that it was given",
        checkpoints->path().string()));
  reporter.note(
      "Training has seen all of these nodes and edges, so the vectors stay as they are. For more steps all "
      "the same, give --set train.max_steps=N");
  return true;
}

}  // namespace carl
