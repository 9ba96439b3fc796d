#include "bench/peers.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <iterator>
#include <sstream>

namespace carl::bench {
namespace {

namespace fs = std::filesystem;

fs::path program_folder() {
  return fs::read_symlink("/proc/self/exe").parent_path();
}

/// Empty on success, and otherwise what went wrong: the last line of `errors`, if there is one.
std::string run_process(std::vector<std::string> command, const fs::path& output, const fs::path& errors) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                   0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errors.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                   0600);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return std::strerror(error);

  int status = 0;
  if (waitpid(child, &status, 0) < 0) return std::strerror(errno);
  if (WIFSIGNALED(status)) return strsignal(WTERMSIG(status));
  if (WEXITSTATUS(status) == 0) return "";
  std::string reason = fmt::format("exit status {}", WEXITSTATUS(status));
  std::ifstream log(errors);
  for (std::string line; std::getline(log, line);) {
    if (!line.empty()) reason = line;
  }
  return reason;
}

}  // namespace

PeerResult Peers::run(const std::string& name, const PeerFiles& files, std::vector<std::string> command) {
  const fs::path output = files.path() / "output";
  double& used = seconds_used_[name];
  std::string failure;
  if (used < limit_) {
    command.insert(command.begin(),
                   {"timeout", "--foreground", "--signal=KILL", fmt::to_string(limit_ - used)});
    used += host_seconds([&] { failure = run_process(command, output, files.path() / "errors"); });
  }
  if (used >= limit_) return {name, fmt::format("it has used its {} s (--peer-seconds)", limit_)};
  if (!failure.empty()) return {name, failure};

  PeerResult best{name, "it printed no timing"};
  std::ifstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t tab = line.find('\t');
    if (tab == std::string::npos) continue;
    std::istringstream numbers(line.substr(tab));
    const std::vector<double> samples{std::istream_iterator<double>(numbers), {}};
    if (samples.empty()) continue;
    const Timing timing = Timing::of(samples);
    if (!best.timing || timing.median < best.timing->median) best = {name, line.substr(0, tab), timing};
  }
  return best;
}

PeerResult Peers::python(const std::string& name, const PeerFiles& files, const std::string& script,
                         const std::vector<std::string>& arguments) {
  std::string reasons;
  for (const std::string& interpreter : pythons_) {
    std::vector<std::string> command{interpreter, program_folder().parent_path() / "share" / "carl" / script,
                                     files.path(), fmt::format("--threads={}", threads_)};
    command.insert(command.end(), arguments.begin(), arguments.end());
    // A bundle's libraries are for its own programs, and must not replace those that a peer came with.
    if (const char* const path = std::getenv("CARL_HOST_LIBRARY_PATH"))
      command.insert(command.begin(), {"env", fmt::format("LD_LIBRARY_PATH={}", path)});
    PeerResult result = run(name, files, std::move(command));
    if (result.timing) return result;
    reasons += fmt::format("{}{}: {}", reasons.empty() ? "" : "; ", interpreter, result.detail);
  }
  return {name, reasons};
}

PeerResult Peers::pytorch(const PeerFiles& files, const std::string& task) {
  return python("PyTorch", files, "pytorch_peer.py",
                {task, on_host_ ? "--device=cpu" : "--device=cuda", fmt::format("--seconds={}", seconds_)});
}

PeerResult Peers::gensim(const PeerFiles& files) {
  return python("gensim", files, "gensim_peer.py", {});
}

PeerResult Peers::grape(const PeerFiles& files) {
  return python("GRAPE", files, "grape_peer.py", {});
}

PeerResult Peers::onnx_runtime(const PeerFiles& files, const std::string& graph) {
  if (graph.empty()) return {"ONNX RT", "it needs --onnx"};
  return python("ONNX RT", files, "onnx_peer.py", {graph});
}

PeerResult Peers::cudnn(const PeerFiles& files) {
  const fs::path program = program_folder() / "carl_peer_cudnn";
  if (!fs::exists(program)) return {"cuDNN", "this build found no cuDNN"};
  return run("cuDNN", files, {program, files.path(), fmt::to_string(seconds_)});
}

}  // namespace carl::bench
