// The real carl_train, killed, signalled, and beside another.
#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "core/resume/checkpoint_format.h"
#include "core/train/train.h"
#include "test/support/catch.h"
#include "test/support/files.h"

using namespace carl;
using namespace carl::test;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

namespace {

using Words = std::vector<std::string>;

/// A carl_train, which never outlives this.
class Process {
 public:
  Process(const Folder& folder, Words arguments, const std::string& log = "log")
      : out_(folder / (log + ".out")), err_(folder / (log + ".err")) {
    const std::string program = CARL_BIN_DIR "/carl_train";
    arguments.insert(arguments.begin(), {"/usr/bin/env", "--chdir", (folder / "").string(), program,
                                         "run.yaml", "--device", "cpu"});
    std::vector<char*> pointers;
    for (std::string& argument : arguments) pointers.push_back(argument.data());
    pointers.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, out_.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&actions, 2, err_.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    const int error = posix_spawn(&id_, pointers[0], &actions, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    REQUIRE(error == 0);
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() { end(SIGKILL); }

  bool running() { return !reap(WNOHANG); }
  void send(int signal) {
    if (running()) kill(id_, signal);
  }
  /// Sends the signal, if any, and waits. Returns the exit code, or minus the signal that ended the process.
  int end(int signal = 0) {
    send(signal);
    reap(0);
    return status_;
  }
  /// Returns false if the process ends first.
  bool await(const std::function<bool()>& condition) {
    for (; running(); std::this_thread::sleep_for(200us)) {
      if (condition()) return true;
    }
    return false;
  }
  [[nodiscard]] std::string out() const { return read_file(out_); }
  [[nodiscard]] std::string err() const { return read_file(err_); }

 private:
  bool reap(int options) {
    int status = 0;
    if (!ended_ && waitpid(id_, &status, options) == id_) {
      ended_ = true;
      status_ = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    }
    return ended_;
  }

  fs::path out_;
  fs::path err_;
  pid_t id_ = 0;
  bool ended_ = false;
  int status_ = 0;
};

struct Workspace : Folder {
  void configure(const std::string& preset, const Words& settings) const {
    write("papers.jsonl", synthetic_papers({400, 300, 2}));
    Config config = small_config(preset, settings);
    config.data.papers = {"papers.jsonl"};
    write("run.yaml", to_yaml(config));
  }
  void configure_endless()
      const {  // With no key that the preset ignores, so that nothing is written to standard error.
    configure("fast",
              {"train.stop=never", "train.max_steps=1000000000", "text.max_tokens=100", "words.epochs=auto"});
  }

  /// Where the checkpoint of out/model stands; empty if there is none. Throws if it is not whole.
  [[nodiscard]] std::string position() const {
    const std::string bytes = read_file(*this / "out/model.checkpoint");
    return bytes.empty() ? "" : CheckpointReader(write("seen", bytes)).take_text("position");
  }
};

/// Every step of a run, as a checkpoint names it.
struct Steps : Checkpoints {
  explicit Steps(const fs::path& config) {
    Reporter quiet;
    train({*cpu(), 1, quiet, *this}, read_training_data(load_config({config}), 1, quiet));
  }
  void offer(std::string_view stage, Index steps) override {
    names.push_back("step " + std::to_string(steps) + " of " + std::string(stage));
  }
  /// -1 for a position that is not a step.
  [[nodiscard]] Index number_of(const std::string& position) const {
    const auto found = std::ranges::find(names, position);
    return found == names.end() ? -1 : found - names.begin();
  }

  Words names;
};

const Words kPlain{"--out", "out/model", "--threads", "1"};

Words plain_with(const Words& more) {
  Words all = kPlain;
  all.insert(all.end(), more.begin(), more.end());
  return all;
}

}  // namespace

// A moment is a step of the run and a delay after its checkpoint, so it falls inside training at any speed.
TEST_CASE_METHOD(Workspace, "training that is killed at 20 random moments resumes to the same bytes") {
  const auto [seed, preset, settings] = GENERATE(table<std::uint64_t, std::string, Words>({
      {1, "default", {"train.max_steps=45"}},
      {2, "fast", {"train.max_steps=60"}},
      {3, "paper", {"train.max_steps=40", "words.epochs=1", "walks.length=10"}},
      {4, "deepwalk", {"train.max_steps=100"}},
      {5, "line", {"train.max_steps=500"}},
  }));
  configure(preset, settings);
  const Steps steps(*this / "run.yaml");
  REQUIRE(Process(*this, {"--out", "unbroken", "--threads", "1"}).end() == 0);

  Random random(RandomKey{seed});
  for (int moment = 0; moment < 4; ++moment) {
    const Index step = random.below(static_cast<std::uint32_t>(steps.names.size() * 9 / 10));
    const std::chrono::microseconds delay(random.below(1000));
    CAPTURE(preset, step, delay.count());
    // On a busy machine, training may end while this process waits for a core. That is no kill, and is
    // redone.
    bool inside = false;
    for (int tries = 0; !inside; ++tries) {
      REQUIRE(tries < 20);
      fs::remove_all(*this / "out");
      Process victim(*this, plain_with({"--checkpoint-every", "0.000001"}));
      victim.await([&] { return steps.number_of(position()) >= step; });
      std::this_thread::sleep_for(delay / (1 + tries));
      inside = victim.end(SIGKILL) == -SIGKILL && steps.number_of(position()) >= step;
    }
    const std::string saved = position();
    CHECK_FALSE(fs::exists(*this / "out/model"));

    Process next(*this, {"--out", "out/model", "--resume", "--threads", std::to_string(1 + moment % 3)});
    REQUIRE(next.end() == 0);
    CHECK_THAT(next.out(), Contains("saved at " + saved + '\n'));
    if (saved.ends_with("of training")) CHECK_THAT(next.out(), Contains("Trained the last"));
    check_same_files(*this / "out/model", *this / "unbroken");
    CHECK(names_in(*this / "out") == Names{"model"});
  }
  Process again(*this, plain_with({"--resume"}));
  CHECK(again.end() == 0);
  CHECK_THAT(again.out(), Contains("finished already"));
}

TEST_CASE_METHOD(Workspace, "further training in place resumes after a kill that follows the swap") {
  configure("fast", {"train.max_steps=2000", "train.stop=never"});
  REQUIRE(Process(*this, kPlain).end() == 0);
  write("papers.jsonl", synthetic_papers({420, 300, 2}, [](Paper& paper) {
          paper.id += "-later";
          paper.authors.clear();
          return true;
        }));
  const Words further = plain_with({"--from", "out/model", "--resume", "--checkpoint-every", "0.01"});
  Process first(*this, further);
  std::string checkpoint;
  REQUIRE(first.await([&] { return !(checkpoint = read_file(*this / "out/model.checkpoint")).empty(); }));
  REQUIRE(first.end() == 0);
  const auto finished = files_in(*this / "out/model");

  write("out/model.checkpoint", checkpoint);  // which such a kill leaves behind
  CHECK(Process(*this, further).end() == 0);
  CHECK((files_in(*this / "out/model") == finished));
  CHECK(names_in(*this / "out") == Names{"model"});
}

TEST_CASE_METHOD(Workspace, "Ctrl-C and SIGTERM save, stop and say how to go on") {
  const int signal = GENERATE(SIGINT, SIGTERM);
  // With the second, the signal nearly always comes during a save.
  const std::string every = GENERATE("0", "0.000001");
  configure_endless();
  for (auto delay = 20ms; !position().ends_with(" of training"); delay *= 2) {
    Process process(*this, plain_with({"--checkpoint-every", every}));
    // The checkpoint may be the last round's, so the first output tells that this process is listening.
    REQUIRE(process.await([&] { return !process.out().empty() && !position().empty(); }));
    std::this_thread::sleep_for(delay);
    process.send(signal);
    REQUIRE(process.end(signal) == -signal);  // twice at once, as `timeout` sends it
    CHECK_THAT(process.err(), Contains("--resume"));
    if (position().ends_with(" of training")) CHECK_THAT(process.err(), Contains("saved at " + position()));
    REQUIRE(delay < 20s);
  }
  CHECK(names_in(*this / "out") == Names{"model.checkpoint"});
}

TEST_CASE_METHOD(Workspace, "a signal ends a run that is waiting for its input") {
  configure_endless();
  REQUIRE(mkfifo((*this / "pipe").c_str(), 0600) == 0);
  Process process(*this, plain_with({"--papers", "pipe"}));
  REQUIRE(process.await([&] { return !process.out().empty(); }));
  CHECK(process.end(SIGTERM) == -SIGTERM);
  CHECK_THAT(process.err(), Contains("nothing new saved"));
  CHECK_FALSE(fs::exists(*this / "out"));
}

TEST_CASE_METHOD(Workspace, "a second signal ends a run that is slow to stop") {
  configure_endless();
  // Its standard error is a full pipe, so it cannot say that it has stopped.
  REQUIRE(mkfifo((*this / "log.err").c_str(), 0600) == 0);
  const int pipe = open((*this / "log.err").c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
  const std::string filling(fcntl(pipe, F_GETPIPE_SZ), '.');
  REQUIRE(::write(pipe, filling.data(), filling.size()) == std::ssize(filling));
  Process process(*this, kPlain);
  REQUIRE(process.await([&] { return !position().empty(); }));
  process.send(SIGINT);
  REQUIRE(process.await([&] { return !fs::exists(*this / "out/.model.lock"); }));
  std::this_thread::sleep_for(200ms);
  CHECK(process.running());
  CHECK(process.end(SIGINT) == -SIGINT);
  close(pipe);
}

TEST_CASE_METHOD(Workspace,
                 "a second run on a folder, or one that cannot write, is refused before it reads") {
  configure("fast", {});
  REQUIRE(Process(*this, kPlain).end() == 0);
  const auto earlier = files_in(*this / "out/model");
  configure_endless();
  Process first(*this, kPlain, "first");
  REQUIRE(first.await([&] { return !position().empty(); }));
  for (const auto& [out, message] :
       {std::pair("out/model/", "another run"), {"run.yaml/model", "cannot write"}}) {
    Process second(*this, {"--out", out});
    CHECK(second.end() == 2);
    CHECK_THAT(second.err(), Contains(message));
    CHECK(second.out().empty());
  }
  Process dry(*this, plain_with({"--dry-run"}));
  CHECK(dry.end() == 0);
  CHECK_THAT(dry.out(), Contains("MB of memory"));
  CHECK(first.end(SIGKILL) == -SIGKILL);
  CHECK((files_in(*this / "out/model") == earlier));
}

TEST_CASE_METHOD(Workspace, "checkpoints that cannot be written do not end a run") {
  configure("fast", {});
  REQUIRE(Process(*this, {"--out", "unbroken", "--threads", "1"}).end() == 0);
  std::size_t largest = 0;
  for (const auto& [name, bytes] : files_in(*this / "unbroken")) largest = std::max(largest, bytes.size());
  std::optional<FullDisk> disk(std::in_place, largest);
  std::signal(SIGXFSZ, SIG_DFL);  // as under `ulimit -f`
  Process process(*this, plain_with({"--checkpoint-every", "0.000001"}));
  disk.reset();
  CHECK(process.end() == 0);
  CHECK_THAT(process.err(), Contains("cannot save out/model.checkpoint"));
  check_same_files(*this / "out/model", *this / "unbroken");
  CHECK(names_in(*this / "out") == Names{"model"});
}
