// What every command shares: its flags, its errors and its exit codes. Only command.cpp sees the parser
// library, which is slow to compile.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/api/carl.h"

namespace CLI {
class App;
}

namespace carl {

/// Flags are bound to variables, which must outlive run(). A name with no dash is a positional argument.
class Command {
 public:
  Command(const std::string& name, const std::string& description);
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  ~Command();

  void add(const std::string& name, bool& flag, const std::string& help);
  void add(const std::string& name, const std::string& value_name, std::string& value,
           const std::string& help);
  /// Takes every value up to the next flag.
  void add(const std::string& name, const std::string& value_name, std::vector<std::string>& values,
           const std::string& help);
  void add(const std::string& name, std::int64_t& value, std::int64_t min, std::int64_t max,
           const std::string& help);
  void add(const std::string& name, std::optional<std::int64_t>& value, std::int64_t min, std::int64_t max,
           const std::string& help);
  void add_seconds(const std::string& name, std::optional<double>& seconds, const std::string& help);
  /// Takes one value each time that it is given.
  void add_repeated(const std::string& name, const std::string& value_name, std::vector<std::string>& values,
                    const std::string& help);
  void add_threads_flag(Hardware& hardware);
  /// --device and --threads.
  void add_device_flags(Hardware& hardware);
  /// An empty value, as from a shell variable that is not set, is then an error.
  void refuse_empty(const std::string& name);
  void require(const std::string& name);
  void require_one_of(std::vector<std::string> names);
  /// One of those may also be given with any of these others.
  void allow_beside(const std::string& name, const std::vector<std::string>& others);

  /// Parses the arguments and calls `body`. Returns 0, or 2 for bad usage or input, or 1 for any other
  /// failure.
  int run(int argc, char** argv, const std::function<void()>& body);

 private:
  std::unique_ptr<CLI::App> app_;
  std::vector<std::string> alternatives_;
  std::map<std::string, std::vector<std::string>> companions_;
};

}  // namespace carl
