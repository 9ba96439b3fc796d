// An error in the ranking's fit is told from a lack of questions, and never costs the vectors.
#include <functional>
#include <optional>

#include "core/api/carl.h"
#include "core/store/model_store.h"
#include "test/support/catch.h"
#include "test/support/emulated_fault.h"
#include "test/support/support.h"

namespace carl::test {
namespace {

/// Does something once the vectors are finished.
struct Saboteur : Recorder {
  explicit Saboteur(std::function<void()> given) : deed(std::move(given)) {}
  void stage(const std::string& name) override {
    if (name == "the ranking") deed();
  }

  std::function<void()> deed;
};

void run_out_of_memory() {
  throw std::bad_alloc();
}

Training small_training(const Folder& folder, const std::string& out) {
  Training training;
  training.data.papers = {folder.write("papers.jsonl", synthetic_papers({900, 500, 3}))};
  training.data.settings = {"model.dim=8", "train.max_steps=12", "train.walks_per_step=2",
                            "train.stop=never"};
  training.preset = "fast";
  if (!out.empty()) training.out = folder / out;
  training.checkpoint_every = 1e-9;
  return training;
}

TEST_CASE("after an error in the fit, the run fails with its vectors saved, and resumes to the whole model") {
  const Folder folder;
  const std::string device = GENERATE("cpu", "emulator");
  CAPTURE(device);
  Trainer(small_training(folder, "whole"), {device, 1}).run();
  const Model whole = load_model(folder / "whole");
  REQUIRE_FALSE(whole.scorers.empty());

  Training training = small_training(folder, "model");
  std::optional<EmulatedFault> fault;
  Saboteur saboteur([&] {
    if (device == "cpu") run_out_of_memory();
    fault.emplace("gemm");
  });
  CHECK_THROWS_WITH(Trainer(training, {device, 1}, &saboteur).run(),
                    Contains("the ranking could not be fitted") && Contains("--resume"));
  fault.reset();
  CHECK_THAT(saboteur.notes, !Contains("too few questions"));
  const Model kept = load_model(folder / "model");
  CHECK((kept.vectors == whole.vectors));
  CHECK(kept.scorers.empty());

  training.resume = true;
  Recorder told;
  Trainer(training, {device, 1}, &told).run();
  CHECK_THAT(told.notes, Contains("saved at the end of training"));
  CHECK(read_file(folder / "model/state/ranking.json") == read_file(folder / "whole/state/ranking.json"));
}

TEST_CASE("the CPU can finish a run whose card failed in the fit") {
  const Folder folder;
  Training training = small_training(folder, "model");
  Saboteur saboteur(run_out_of_memory);
  CHECK_THROWS(Trainer(training, {"emulator", 1}, &saboteur).run());
  training.resume = true;
  Recorder told;
  Trainer(training, {"cpu", 1}, &told).run();
  CHECK_THAT(told.notes, Contains("saved at the end of training"));
  CHECK_FALSE(load_model(folder / "model").scorers.empty());
}

TEST_CASE("with no folder, that error is a warning, and the caller gets the model") {
  const Folder folder;
  Saboteur saboteur(run_out_of_memory);
  const Engine engine = Trainer(small_training(folder, ""), {"cpu", 1}, &saboteur).run();
  CHECK(engine.ids("paper").size() == 900);
  CHECK_THAT(saboteur.warnings, Contains("the ranking could not be fitted: the memory ran out"));
}

TEST_CASE("a network that is too small for the fit is no error") {
  const Folder folder;
  Training training = small_training(folder, "model");
  // The second has edges only in its newest year, so its validation split leaves none to train on.
  const std::string few = synthetic_papers({20, 15, 1});
  const std::string no_past = R"({"id": "a", "title": "old words", "year": 2000}
{"id": "b", "title": "new words", "year": 2001, "authors": ["Jane Roe"]}
)";
  training.data.papers = {folder.write("few.jsonl", GENERATE_COPY(few, no_past))};
  Recorder told;
  Trainer(training, {"cpu", 1}, &told).run();
  CHECK_THAT(told.notes, Contains("too few questions"));
}

}  // namespace
}  // namespace carl::test
