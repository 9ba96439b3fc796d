// Stopping a run and going on, within one process.
#include "core/io/npy.h"
#include "core/resume/checkpoint_file.h"
#include "core/store/model_store.h"
#include "core/train/initial_weights.h"
#include "core/train/sizing.h"
#include "core/train/step_loop.h"
#include "core/train/train.h"
#include "test/kernels/harness.h"
#include "test/support/catch.h"
#include "test/support/files.h"

using namespace carl;
using namespace carl::test;
namespace fs = std::filesystem;

namespace {

using Settings = std::vector<std::string>;
constexpr const char* kStored = CARL_SOURCE_DIR "/test/core/resume/checkpoint_1";

/// Is asked to stop after so many steps, or at the end of a stage.
class Interrupted : public CheckpointFile {
 public:
  Interrupted(const fs::path& model, Index steps, Reporter& reporter)
      : CheckpointFile(model, 0, reporter), left_(steps) {}

  void offer(std::string_view stage, Index steps) override {
    CheckpointFile::offer(stage, steps);
    if (--left_ != 0) return;
    REQUIRE_FALSE(request_stop());
    CheckpointFile::offer(stage, steps);
  }
  void rest(std::string_view stage) override {
    if (left_ > 0 && worked()) request_stop();
    CheckpointFile::rest(stage);
  }

 private:
  [[nodiscard]] bool worked() const { return left_ < given_; }

  Index left_;
  Index given_ = left_;
};

struct Runs : Folder {
  /// Returns where the run stopped, or nothing if it finished. With 0 steps it is never stopped.
  std::string run(TrainingData data, Index steps, bool resume = true, const std::string& name = "model") {
    const auto backend = make_backend(threads);
    Interrupted checkpoints(*this / name, steps, report);
    try {
      if (given) checkpoints.migrate(data, *given, *backend, threads);
      if (checkpoints.begin(data, *backend, resume))
        checkpoints.end(train({*backend, threads, report, checkpoints}, std::move(data)));
    } catch (const Stopped&) {
      return checkpoints.position();
    }
    return "";
  }

  /// Stops again and again, and checks the model against an unbroken run's. Returns every place of a stop.
  std::string check_broken_run(const TrainingData& data, Index steps) {
    run(data, 0, false, "unbroken");
    std::string stops;
    for (std::string stop; !(stop = run(data, steps)).empty(); threads = threads % 3 + 1) {
      REQUIRE_THAT(stops, !Contains(stop + '\n'));
      stops += stop + '\n';
    }
    check_same_files(*this / "model", *this / "unbroken");
    CHECK_FALSE(fs::exists(*this / "model.checkpoint"));
    return stops;
  }

  TrainingData read(const std::string& name, const Settings& settings = {}) {
    Config config = small_config("fast", settings);
    config.data.papers = {*this / "first.jsonl", *this / name};
    return read_training_data(config, 1, report);
  }

  Recorder report;
  int threads = 1;
  std::optional<Config> given;  ///< of which the data was read, where a checkpoint may need it read again
};

TrainingData small_training_data(const std::string& preset, const Settings& settings = {},
                                 SyntheticSize size = {60, 40, 2}) {
  Reporter quiet;
  return training_data_of(synthetic_papers(size), small_config(preset, settings), quiet);
}

/// Moves a step loop that is being restored to a step, and leaves all else as it is.
class Jump : public Checkpoints, Archive {
 public:
  explicit Jump(Index step) : step_(step) {}

  bool restore(const std::string& /*part*/, const State& state) override {
    state(*this);
    return true;
  }

 private:
  [[nodiscard]] bool restores() const override { return false; }
  void begin(const std::string& name, Index /*bytes*/) override { name_ = name; }
  void transfer(std::span<std::byte> bytes) override {
    if (name_ == "taken" || name_ == "last reading")
      std::ranges::copy(std::as_bytes(std::span(&step_, 1)), bytes.begin());
  }

  Index step_;
  std::string name_;
};

}  // namespace

TEST_CASE_METHOD(Runs, "a run that is stopped again and again ends as an unbroken one") {
  const auto [preset, settings, stop] = GENERATE(table<std::string, Settings, std::string>({
      {"default", {}, "step 18 of training"},
      {"fast", {"train.stop=never"}, "the end of training"},
      {"paper", {"words.epochs=1"}, "the end of the word vectors"},
      {"paper", {"model.objective=hsg-sr"}, "step 3 of word2vec"},
      {"paper", {"model.objective=hsg"}, "step 3 of training"},
      {"deepwalk", {}, "step 6 of skip-gram"},
      {"node2vec", {}, "step 6 of skip-gram"},
      {"metapath2vec", {}, "step 6 of skip-gram"},
      {"line", {"train.max_steps=80"}, "step 1 of second order"},
  }));
  CAPTURE(preset, settings);
  CHECK_THAT(check_broken_run(small_training_data(preset, settings), 3), Contains(stop));
}

TEST_CASE_METHOD(Runs, "the rule that ends training remembers what it saw") {
  const std::string preset = GENERATE("fast", "paper");
  const TrainingData data =
      small_training_data(preset,
                          {"train.max_steps=100000", "train.patience=3", "train.learning_rate=0.05",
                           "walks.length=5", "walks.per_node=2", "text.encoder=bag", "words.source=svd"},
                          preset == "fast" ? SyntheticSize{400, 300, 2} : SyntheticSize{60, 40, 2});
  check_broken_run(data, preset == "fast" ? 13 : 37);
  CHECK(load_model(*this / "model").steps < (preset == "paper" ? 2000 : 10'000));
  if (preset == "fast") CHECK_THAT(report.notes, Contains("Chosen by validation"));
}

TEST_CASE("every kind of parameter comes back to the device", "[any_backend]") {
  Runs runs;
  std::vector<std::string> ids;
  std::vector<float> values;
  for (int i = 0; i < 12; ++i) {
    ids.push_back("synthetic-" + std::to_string(i));
    values.insert(values.end(), {static_cast<float>(i), static_cast<float>(i % 3)});
  }
  write_named_vectors(runs / "", "features", ids, values, 2);
  const TrainingData data = small_training_data(
      "default",
      {"model.dim=4", "train.max_steps=5", "train.walks_per_step=2", "text.max_tokens=3", "walks.hubs=[]",
       "words.source=word2vec", "data.features.paper=" + (runs / "features.npy").string()},
      {12, 8, 2});
  CHECK_THAT(runs.check_broken_run(data, 2), Contains("of word2vec") && Contains("step 2 of training"));
}

TEST_CASE_METHOD(Runs, "other data or settings are refused by name, and other paths are not") {
  const SyntheticSize size{60, 40, 2};
  write("first.jsonl", synthetic_papers(size, [](Paper& paper) { return *paper.year < 2012; }));
  const auto write_later = [&](const std::string& name, const std::function<void(Paper&)>& edit) {
    write(name, synthetic_papers(size, [&](Paper& paper) {
            if (paper.id == "synthetic-59") edit(paper);
            return *paper.year >= 2012;
          }));
  };
  write_later("second.jsonl", [](Paper&) {});
  REQUIRE(run(read("second.jsonl"), 5) == "step 5 of training");
  const auto refusal = [&](const Settings& settings) {
    return input_error([&] { run(read("second.jsonl", settings), 5); });
  };
  CHECK_THAT(refusal({"train.seed=7"}), Contains("train.seed was 0 and is now 7"));
  CHECK_THAT(refusal({"words.min_texts=2", "words.max_words=9"}), Contains("words.max_words was 100000"));
  CHECK_THAT(refusal({"data.before=2015"}), Contains("data.before was none"));

  fs::rename(*this / "second.jsonl", *this / "moved.jsonl");
  for (const auto& edit : std::vector<std::function<void(Paper&)>>{
           [](Paper& paper) { paper.abstract += " galaxy"; },
           [](Paper& paper) { paper.references.pop_back(); }, [](Paper& paper) { *paper.year -= 1; },
           [](Paper& paper) { paper.id += "b"; }}) {
    write_later("second.jsonl", edit);
    CHECK_THAT(refusal({}), Contains("second.jsonl has changed") && !Contains("first.jsonl"));
  }
  CHECK(run(read("moved.jsonl"), 5) == "step 10 of training");

  const RunKey here = run_key(read("moved.jsonl"), *cpu());
  RunKey on_gpu = here;
  on_gpu[kDeviceEntry] = "cuda";
  CHECK(what_changed(on_gpu, here) == "the device was cuda and is now cpu");
}

TEST_CASE_METHOD(Runs, "a checkpoint of an earlier default goes on with the settings that it stores") {
  const fs::path stored = fs::path(kStored).replace_filename("before_validation");
  fs::copy(stored / "model.checkpoint", *this / "model.checkpoint");
  const auto data_with = [&](const Settings& settings) {
    return read_training_data(given.emplace(load_config({stored / "run.yaml", "", settings})), 1, report);
  };
  CHECK_THAT(input_error([&] { run(data_with({"model.temperature=0.3"}), 5); }), Contains("of another run"));
  // The first stop leaves a checkpoint of this release, which has to keep those settings too.
  const bool resume = GENERATE(true, false);
  REQUIRE_THAT(run(data_with({}), 5, resume), Contains("of training"));
  REQUIRE(run(data_with({}), 0, resume).empty());
  CHECK_THAT(report.notes, Contains("Trained the last"));
  const Model model = load_model(*this / "model");
  CHECK(model.steps == 3000);
  CHECK(model.config.model.temperature == 0.12);
  CHECK(model.config.text.gru());
  CHECK(model.config.finish.textless_rounds == 6);
  CHECK(model.chosen.empty());
}

TEST_CASE("stored settings replace only what both users left to the preset") {
  const Config config = load_config({"", "default", {"model.dim=8"}});
  const RunKey stored{{"model.dim", "8"}, {"train.learning_rate", "0.5"}, {"finish.centre", "0.5"}};
  const Config adopted = with_stored_settings(config, stored, given_settings(config)).value();
  CHECK(adopted.train.learning_rate == 0.5);
  CHECK(adopted.model.dim == 8);
  CHECK_FALSE(with_stored_settings(config, stored, given_settings(load_config({}))));
  const Config of_format_1 = with_stored_settings(config, stored, {}).value();
  CHECK(of_format_1.train.learning_rate == config.train.learning_rate);
  CHECK(of_format_1.finish.centre == 0.5);
}

TEST_CASE_METHOD(Runs, "a run without --resume destroys no checkpoint") {
  REQUIRE(run(small_training_data("fast"), 5) == "step 5 of training");
  CHECK_THAT(report.notes, Contains("starts from the beginning"));
  REQUIRE(run(small_training_data("fast"), 5, false) == "step 10 of training");
  const std::string checkpoint = read_file(*this / "model.checkpoint");
  for (const char* seed : {"train.seed=1", "train.seed=2"})
    CHECK(run(small_training_data("fast", {seed}), 2, false) == "step 2 of training");
  CHECK_THAT(report.warnings, Contains("train.seed was 0") && Contains("model.checkpoint.1"));
  CHECK((read_file(*this / "model.checkpoint.1") == checkpoint));
  CHECK(names_in(*this / "") == Names{"model.checkpoint", "model.checkpoint.1", "model.checkpoint.2"});

  write("model.checkpoint", "a file of the user's");
  CHECK(run(small_training_data("fast"), 0, false).empty());
  CHECK(read_file(*this / "model.checkpoint") == "a file of the user's");
  CHECK_THAT(report.warnings, Contains("something else has that name"));
}

TEST_CASE_METHOD(Runs, "--resume trains nothing if the run's model is in place") {
  run(small_training_data("fast"), 0);
  CHECK(run(small_training_data("fast"), 1).empty());
  CHECK(names_in(*this / "") == Names{"model"});
  CHECK(run(small_training_data("fast", {"train.seed=1"}), 1) == "step 1 of training");
}

TEST_CASE_METHOD(Runs, "a damaged or newer checkpoint is a clear error") {
  const TrainingData data = small_training_data("fast");
  run(data, 5);
  const std::string whole = read_file(*this / "model.checkpoint");
  const auto refusal = [&](const std::string& bytes) {
    write("model.checkpoint", bytes);
    return input_error([&] { run(data, 0); });
  };
  for (std::size_t at = 20; at < whole.size(); at += 1 + at / 2) {
    CAPTURE(at);
    std::string flipped = whole;
    flipped[at] ^= 0x40;
    CHECK_THAT(refusal(flipped), Contains("model.checkpoint is damaged"));
    CHECK_THAT(refusal(whole.substr(0, at)), Contains("model.checkpoint is damaged"));
  }
  CHECK_THAT(refusal(""), Contains("is damaged"));
  CHECK_THAT(refusal(std::string(whole).replace(16, 1, "\x09")),
             Contains("needs a newer CARL: it has format 9"));
  CHECK(run(data, 0, false).empty());
}

TEST_CASE_METHOD(Runs, "a full disk loses no checkpoint") {
  const TrainingData data = small_training_data("fast");
  run(data, 5);
  std::string stop;
  std::string error;
  try {
    const FullDisk disk(4000);
    stop = run(data, 5);
    run(data, 0);
  } catch (const std::runtime_error& failure) {
    error = failure.what();
  }
  CHECK(stop == "step 5 of training");
  CHECK_THAT(report.warnings, Contains("cannot save") && Contains("File too large"));
  CHECK_THAT(error, Contains("cannot write the model") && Contains("--resume goes on from step 5"));
  CHECK(names_in(*this / "") == Names{"model.checkpoint"});
  CHECK(run(data, 1) == "step 6 of training");
}

TEST_CASE_METHOD(Runs, "a checkpoint of format 1 opens, and training goes on from its weights") {
  const fs::path stored = kStored;
  const TrainingData data = read_training_data(given.emplace(load_config({stored / "run.yaml"})), 1, report);
  HostMatrix saved = HostMatrix::zeros(data.model.types.nodes(), 4);
  HostMatrix losses;
  CheckpointReader(stored / "model.checkpoint").take_part(StepLoop::kPart, [&](Archive& archive) {
    archive.add("losses", losses);
    archive.add("values.0", *cpu(), Span<float>{saved.values.data(), std::ssize(saved.values)});
  });

  fs::copy(stored / "model.checkpoint", *this / "model.checkpoint");
  run(data, 0);
  CHECK_THAT(report.notes, Contains("Trained the last 5 of 30 steps"));
  const Model model = load_model(*this / "model");
  REQUIRE(losses.rows == 2);
  CHECK(std::ranges::equal(model.losses.slice(0, 2), losses.values));
  // An author's trained vector is its free one. Five small steps move it, but leave it near where it was.
  const Index authors = model.types.count(0);
  CHECK(!std::ranges::equal(model.trained.slice(0, authors), saved.slice(0, authors)));
  for (Index author = 0; author < authors; ++author)
    CHECK(cosine(model.trained.row(author), saved.row(author)) > 0.999);
}

TEST_CASE_METHOD(Runs, "a run from before names were merged goes on with the nodes that it had") {
  const fs::path stored = fs::path(kStored).replace_filename("unmerged");
  fs::copy(stored / "model.checkpoint", *this / "model.checkpoint");
  const auto authors = [&](const Settings& settings) {
    const Config config = load_config({stored / "run.yaml", "", settings});
    TrainingData data = read_training_data(config, 1, report);
    CheckpointFile file(*this / "model", 0, report);
    file.migrate(data, config, *cpu(), 1);
    if (settings.empty()) CHECK(file.begin(data, *cpu(), true));
    return data.model.nodes[0].ids;
  };
  CHECK(authors({"train.seed=1"}) == Settings{"Jane Roe", "Bo Wu"});
  CHECK(authors({}) == Settings{"Jane Roe", "Bo Wu", "ROE, JANE"});
  CHECK_THAT(report.notes, Contains("Resuming from") && Contains("of training"));
}

TEST_CASE("steps are counted past 2^32") {
  const TrainingData data = small_training_data("fast");
  const auto table_after = [&](Index first) {
    Reporter quiet;
    Jump jump(first);
    const auto backend = cpu();
    const RunContext context{*backend, 1, quiet};
    const EncoderWeights encoder = initial_encoder(context, data);
    Learner learner(*backend, data.model.config, encoder,
                    to_device(*backend, initial_table(context, data, encoder)));
    StepLoop loop({*backend, 1, quiet, jump}, data, learner);
    loop.run(WalkPlan(data.model), {.end = first + 20});
    CHECK(loop.steps() == first + 20);
    CHECK(loop.losses().rows == (first % 10 == 0 ? 2 : 3));
    return learner.download_table();
  };
  constexpr Index kWrap = Index{1} << 32;
  CHECK((table_after(kWrap + 1'000'000) != table_after(1'000'000)));
  for (const Index edge : {kWrap / 2, kWrap}) CHECK(std::ranges::max(table_after(edge - 10).values) < 2);

  Model model;
  model.config =
      small_config("deepwalk", {"train.max_steps=auto", "train.epochs=10000", "walks.per_node=1000000"});
  resolve_sizes(2'000'000'000, {}, model);
  CHECK(*model.config.train.max_steps > Index{1} << 58);
}

TEST_CASE_METHOD(Runs, "a run with a pretrained encoder goes on from within it, or after it") {
  const std::string encoder = "text.pretrained=" CARL_SOURCE_DIR "/test/core/pretrained/bert";
  CHECK_THAT(check_broken_run(small_training_data("fast", {encoder}, {200, 40, 2}), 1),
             Contains("step 64 of the pretrained encoder"));
}
