#include <fmt/format.h>
#include <spawn.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <fstream>

#include "core/text/strings.h"
#include "tools/command.h"
#include "tools/console.h"
#include "tools/server/folder_watch.h"
#include "tools/server/server.h"
#include "tools/server/until_stopped.h"
#include "tools/stop_signals.h"

namespace carl {
namespace {

using namespace std::chrono_literals;

struct Arguments {
  std::string model, token_file;
  server::AccessOptions access;
  std::int64_t port = server::kUsualPort;
  std::optional<double> time_limit;
  Hardware hardware{"cpu"};
  bool open = false;
};

/// It is no flag's value, since every user of a machine can read those.
std::string token_of(const Arguments& arguments) {
  if (arguments.token_file.empty()) {
    const char* const token = std::getenv("CARL_TOKEN");
    return token != nullptr ? token : "";
  }
  std::string line;
  std::getline(std::ifstream(arguments.token_file), line);
  if (trim(line).empty())
    throw InputError(
        fmt::format("{}:1: this file cannot be read, or has no token there", arguments.token_file));
  return std::string(trim(line));
}

server::ServerOptions options_of(const Arguments& arguments) {
  server::ServerOptions options{arguments.access, static_cast<int>(arguments.port),
                                arguments.hardware.threads};
  options.access.token = token_of(arguments);
  options.time_limit = arguments.time_limit.value_or(options.time_limit);
  return options;
}

void open_in_browser(std::string url, Reporter& reporter) {
  std::string program = "xdg-open";
  const std::array<char*, 3> arguments{program.data(), url.data(), nullptr};
  // The browser must not inherit our blocked signals, or get our Ctrl-C.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSID);
  if (posix_spawnp(nullptr, program.c_str(), nullptr, &attributes, arguments.data(), environ) != 0)
    reporter.warn("xdg-open is not installed, so open that address yourself");
  posix_spawnattr_destroy(&attributes);
}

/// False if the wait was ended by a request to stop.
bool wait_for(std::chrono::milliseconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

void run(const Arguments& arguments) {
  std::stop_source stop;
  const StopSignals signals([&](const StopSignals&) { stop.request_stop(); });
  server::UntilStopped quiet(stop.get_token());
  Console console(stderr);
  server::FolderWatch folder(arguments.model);
  const auto open = [&] {
    return std::make_shared<const Engine>(Engine::copy_of(arguments.model, arguments.hardware));
  };
  try {
    server::Server server(options_of(arguments), open, &quiet);
    fmt::print("Serving {} at {}\n", printable(arguments.model), server.url());
    std::fflush(stdout);
    if (arguments.open) open_in_browser(server.url(), console);
    while (wait_for(250ms, stop.get_token())) {
      if (!folder.has_changed()) continue;
      try {
        server.replace(open(), &quiet);
        console.note(fmt::format("Moved to the new model in {}", arguments.model));
      } catch (const std::exception& error) {
        server.mark_stale();
        console.warn(fmt::format("still serving the old model, as {}", error.what()));
      }
    }
  } catch (const server::UntilStopped::Interruption&) {
    return;  // a signal came while a model was being prepared
  }
}

}  // namespace
}  // namespace carl

int main(int argc, char** argv) {
  carl::Arguments arguments;
  carl::Command command("carl_serve",
                        "Serves a model's pages for a browser, and a JSON interface for programs.");
  command.add("model", "MODEL", arguments.model,
              "A folder from carl_train; when it is replaced, the server follows");
  command.require("model");
  command.add("--port", arguments.port, 0, 65'535, "8765 by default, and 0 for any that is free");
  command.add("--host", "ADDRESS", arguments.access.host,
              "Where to listen; any address but the default, 127.0.0.1, needs a token");
  command.add("--open", arguments.open, "Opens the first page in your browser");
  command.add_repeated("--allow-host", "NAME", arguments.access.public_names,
                       "Another name by which it is reached, such as a proxy's; this needs a token too");
  command.add("--token-file", "FILE", arguments.token_file,
              "Has the token that clients must give, on its first line; or else set CARL_TOKEN");
  command.add("--no-token", arguments.access.no_token, "Lets anyone who can reach the server read the model");
  command.add_seconds("--time-limit", arguments.time_limit, "For one request; 10 by default");
  command.add_threads_flag(arguments.hardware);
  return command.run(argc, argv, [&] { carl::run(arguments); });
}
