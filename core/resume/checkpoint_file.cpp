#include "core/resume/checkpoint_file.h"

#include <fmt/format.h>

#include <utility>

#include "core/model/mention.h"
#include "core/store/model_store.h"
#include "kernels/error.h"

namespace carl {
namespace {

namespace fs = std::filesystem;

/// The first checkpoint holds only the run's key.
constexpr const char* kStart = "the start";
constexpr const char* kEndOfTraining = "the end of training";
constexpr double kDefaultSeconds = 60;
constexpr double kWorkPerSave = 20;
/// At the end of a stage, less work than this is quicker to repeat than to save.
constexpr double kSecondsWorthSaving = 1;

/// Relative where the folder is, for messages.
fs::path checkpoint_path(const fs::path& model_folder) {
  const fs::path path = beside(model_folder, "", ".checkpoint");
  return model_folder.is_absolute() ? path : path.lexically_proximate(fs::current_path());
}

/// Before format 2 a merged author was shown under another spelling, which training never sees. The checksum
/// of the edges still shows that the authors are the same.
RunKey upgraded(RunKey key, std::uint32_t format, const Model& model, const RunKey& now) {
  const std::string entry = nodes_entry(std::string(kAuthorType));
  if (format == 1 && !model.config.data.papers.empty() && now.contains(entry)) key[entry] = now.at(entry);
  return key;
}

/// Only a warning: room may be made in time, and some file systems compress.
void warn_of_little_room(const Model& model, const fs::path& neighbour, Reporter& reporter) {
  const std::uintmax_t needed =
      sizeof(float) * model.config.model.dim * (2 * Index{model.types.nodes()} + model.vocabulary.size());
  std::error_code unknown;
  const fs::space_info disk = fs::space(fs::absolute(neighbour).parent_path(), unknown);
  if (unknown || disk.capacity == 0 || disk.available >= needed) return;
  reporter.warn(fmt::format(
      "the model will need over {} MB, and its disk has {} MB free; make room before training ends",
      needed >> 20, disk.available >> 20));
}

}  // namespace

CheckpointFile::CheckpointFile(const fs::path& model_folder, std::optional<double> every, Reporter& reporter)
    : model_folder_(model_folder),
      path_(checkpoint_path(model_folder)),
      every_(every),
      reporter_(&reporter) {}

CheckpointFile::~CheckpointFile() {
  if (position_ == kStart && !stop_requested_) remove();
}

void CheckpointFile::migrate(TrainingData& data, const Config& config, const Backend& backend,
                             int threads) try {
  given_ = given_settings(config);
  if (!is_checkpoint(path_) || !can_be_read_again(config)) return;
  CheckpointReader reader(path_);
  const RunKey key = parse_key(reader.take_text("run"));
  const auto fits = [&](const TrainingData& each) {
    const RunKey now = run_key(each, backend);
    return what_changed(upgraded(key, reader.format(), each.model, now), now).empty();
  };
  std::optional<Config> stored = with_stored_settings(config, key, parse_key(reader.take_text("given")));
  if (!stored || fits(data)) return;
  const auto takes = [&](const Config& settings) {
    Reporter quiet;
    TrainingData earlier = read_training_data(settings, threads, quiet);
    if (!fits(earlier)) return false;
    data = std::move(earlier);
    return true;
  };
  if (takes(*stored))
    return reporter_->note(fmt::format("This run keeps the settings that {} stores", path_.string()));
  if (key.contains(kExactNames) || config.data.papers.empty()) return;
  stored->data.exact_names = true;
  migrated_ = takes(*stored);
  if (migrated_)
    reporter_->warn(fmt::format("{} is from a release that merged no names, so this run goes on with {}=true",
                                path_.string(), kExactNames));
} catch (const InputError&) {
  return;  // `begin` says what is wrong with the checkpoint
}

void CheckpointFile::remove_if_finished() try {
  if (!is_checkpoint(path_)) return;
  const RunKey key = parse_key(CheckpointReader(path_).take_text("run"));
  const std::string origin = model_origin(model_folder_);
  if (!origin.empty() && what_changed(key, parse_key(origin)).empty()) fs::remove(path_);
} catch (const InputError&) {
  return;  // `begin` says what is wrong with the checkpoint
}

bool CheckpointFile::begin(const TrainingData& data, const Backend& backend, bool resume) {
  key_ = run_key(data, backend);
  if (migrated_) key_.erase(kExactNames);  // so that the same command resumes it again
  files_ = input_files(data.model.config);
  const std::string origin = resume ? model_origin(model_folder_) : "";
  start_work();
  if (resume ? fs::exists(path_) : is_checkpoint(path_)) open(resume, data.model);
  if (!origin.empty() && what_changed(parse_key(origin), key_).empty()) {
    remove();
    return false;
  }
  if (!position_.empty()) {
    reporter_->note(fmt::format("Resuming from {}, saved at {}", path_.string(), position_));
  } else {
    if (resume)
      reporter_->note(fmt::format("There is no {}, so this run starts from the beginning", path_.string()));
    if (!origin.empty() && !(data.earlier && data.earlier->origin == origin)) {
      reporter_->warn(fmt::format("{} is of another run, and will be replaced when this one ends: {}",
                                  model_folder_.string(), what_changed(parse_key(origin), key_)));
    }
    save(kStart);
  }
  warn_of_little_room(data.model, path_, *reporter_);
  saved_at_ = tried_at_ = Clock::now();
  end_work();
  return true;
}

void CheckpointFile::open(bool resume, const Model& model) {
  bool has_work = true;
  try {
    reader_.emplace(path_);
    RunKey key = upgraded(parse_key(reader_->take_text("run")), reader_->format(), model, key_);
    const InputFiles files = parse_key(reader_->take_text("files"));
    const std::string position = reader_->take_text("position");
    reader_->take_text("given");
    // No step is left to take, and the card that took them may be the reason to resume.
    if (position == kEndOfTraining) key[kDeviceEntry] = key_[kDeviceEntry];
    const std::string changes = what_changed(key, key_, files, files_);
    has_work = !reader_->empty();
    if (!changes.empty()) throw InputError(fmt::format("{} is of another run: {}", path_.string(), changes));
    position_ = position;
    if (!has_work) reader_.reset();
  } catch (const InputError& error) {
    reader_.reset();
    if (resume) throw InputError(fmt::format("{}. Without --resume, training starts again", error.what()));
    if (has_work) set_aside(error.what());
  }
}

void CheckpointFile::set_aside(const std::string& why) {
  fs::path aside;
  for (int number = 1; aside.empty() || fs::exists(aside); ++number)
    aside = fmt::format("{}.{}", path_.string(), number);
  fs::rename(path_, aside);
  reporter_->warn(fmt::format("{}. It is kept as {}; give it its name back to resume it, or delete it", why,
                              aside.string()));
}

void CheckpointFile::end(const Model& model, int threads) {
  start_work();
  try {
    save_model(model, model_folder_, key_text(key_), threads);
  } catch (const std::system_error& error) {
    const bool has_work = !position_.empty() && position_ != kStart;
    throw std::runtime_error(
        fmt::format("cannot write the model to {}: {}{}", model_folder_.string(), error.code().message(),
                    has_work ? fmt::format(". --resume goes on from {}", position_) : ""));
  }
  remove();
}

void CheckpointFile::remove() {
  std::error_code ignored;
  if (!position_.empty()) fs::remove(path_, ignored);
  position_.clear();
}

bool CheckpointFile::holds(const std::string& part) const {
  return reader_ && reader_->holds(part);
}

bool CheckpointFile::restore(const std::string& part, const State& state) {
  if (!holds(part)) return false;
  reader_->take_part(part, state);
  if (reader_->empty()) reader_.reset();
  saved_at_ = tried_at_ = Clock::now();
  return true;
}

void CheckpointFile::offer(std::string_view stage, Index steps) {
  if (reader_) throw std::logic_error(fmt::format("a part of {} was not restored", path_.string()));
  const Seconds interval =
      every_ ? Seconds(*every_) : std::max(Seconds(kDefaultSeconds), kWorkPerSave * last_cost_);
  const bool stopping = start_work();
  if (!stopping && (every_ == 0 || Clock::now() - tried_at_ < interval)) return;
  save(fmt::format("step {} of {}", steps, stage));
  if (start_work()) throw Stopped();
}

void CheckpointFile::rest(std::string_view stage) {
  const Seconds worth(every_ > 0 ? std::min(*every_, kSecondsWorthSaving) : kSecondsWorthSaving);
  // While a later stage waits to be restored, the checkpoint on the disk is ahead of the run.
  if ((start_work() || Clock::now() - saved_at_ >= worth) && !reader_)
    save(fmt::format("the end of {}", stage));
  end_work();
}

void CheckpointFile::save(const std::string& position) {
  const Clock::time_point start = Clock::now();
  const auto fail = [&](const std::string& why) {
    if (!std::exchange(failing_, true))
      reporter_->warn(fmt::format("cannot save {}: {}", path_.string(), why));
  };
  try {
    if (fs::exists(path_) && !is_checkpoint(path_)) throw InputError("something else has that name");
    const fs::path stem = scratch_stem(model_folder_);
    const ScratchFolder scratch(stem.parent_path(), stem.filename());
    CheckpointWriter writer(scratch.path() / "checkpoint");
    writer.add_text("run", key_text(key_));
    writer.add_text("files", key_text(files_));
    writer.add_text("given", key_text(given_));
    writer.add_text("position", position);
    for (const auto& [name, state] : parts()) writer.add_part(name, state);
    writer.finish();
    fs::rename(scratch.path() / "checkpoint", path_);
    sync_folder(stem.parent_path());
    position_ = position;
    saved_at_ = Clock::now();
    failing_ = false;
  } catch (const std::system_error& error) {
    fail(error.code().message());
  } catch (const InputError& error) {
    fail(error.what());
  }
  tried_at_ = Clock::now();
  last_cost_ = tried_at_ - start;
}

bool CheckpointFile::request_stop() {
  const std::scoped_lock lock(mutex_);
  stop_requested_ = true;
  return !working_;
}

bool CheckpointFile::start_work() {
  const std::scoped_lock lock(mutex_);
  if (stop_requested_ && !working_) throw Stopped();
  working_ = true;
  return stop_requested_;
}

void CheckpointFile::end_work() {
  const std::scoped_lock lock(mutex_);
  if (stop_requested_) throw Stopped();
  working_ = false;
}

}  // namespace carl
