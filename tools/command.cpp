#include "tools/command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <array>
#include <cmath>
#include <csignal>

#include "core/text/home.h"
#include "core/text/strings.h"

namespace carl {
namespace {

/// A shell leaves a `~` alone in quotes, and after the = of a flag.
CLI::Option* described(CLI::Option* option, const std::string& value_name) {
  const bool is_path =
      std::ranges::any_of(std::array{"FILE", "DIR", "MODEL", ".yaml"},
                          [&](const char* word) { return value_name.find(word) != std::string::npos; });
  if (is_path) option->transform(with_home);
  return option->type_name(value_name);
}

}  // namespace

Command::Command(const std::string& name, const std::string& description)
    : app_(std::make_unique<CLI::App>(description, name)) {
  app_->set_version_flag("--version", "CARL " + version());
}

Command::~Command() = default;

void Command::add(const std::string& name, bool& flag, const std::string& help) {
  app_->add_flag(name, flag, help);
}

void Command::add(const std::string& name, const std::string& value_name, std::string& value,
                  const std::string& help) {
  described(app_->add_option(name, value, help), value_name);
}

void Command::add(const std::string& name, const std::string& value_name, std::vector<std::string>& values,
                  const std::string& help) {
  described(app_->add_option(name, values, help), value_name);
}

void Command::add(const std::string& name, std::int64_t& value, std::int64_t min, std::int64_t max,
                  const std::string& help) {
  app_->add_option(name, value, help)->check(CLI::Range(min, max).description(""))->type_name("N");
}

void Command::add(const std::string& name, std::optional<std::int64_t>& value, std::int64_t min,
                  std::int64_t max, const std::string& help) {
  app_->add_option_function<std::int64_t>(
          name, [&value](std::int64_t given) { value = given; }, help)
      ->check(CLI::Range(min, max).description(""))
      ->type_name("N");
}

void Command::add_seconds(const std::string& name, std::optional<double>& seconds, const std::string& help) {
  const auto take = [name, &seconds](double value) {
    if (!std::isfinite(value) || value < 0) throw CLI::ValidationError(name, "the seconds must be 0 or more");
    seconds = value;
  };
  app_->add_option_function<double>(name, take, help)->type_name("SECONDS");
}

void Command::add_repeated(const std::string& name, const std::string& value_name,
                           std::vector<std::string>& values, const std::string& help) {
  described(app_->add_option(name, values, help), value_name)->allow_extra_args(false);
}

void Command::add_threads_flag(Hardware& hardware) {
  app_->add_option_function<std::int64_t>(
          "--threads", [&hardware](std::int64_t threads) { hardware.threads = static_cast<int>(threads); },
          "Threads on the CPU; every core by default. Results do not depend on it")
      ->check(CLI::Range(std::int64_t{1}, std::int64_t{1024}).description(""))
      ->type_name("N");
}

void Command::add_device_flags(Hardware& hardware) {
  app_->add_option("--device", hardware.device,
                   "Where to compute; auto takes a GPU if there is one, and emulator is for tests")
      ->transform(
          CLI::IsMember(std::vector<std::string>{"auto", "cpu", "cuda", "emulator"}, CLI::ignore_case))
      ->type_name("");
  add_threads_flag(hardware);
}

void Command::refuse_empty(const std::string& name) {
  app_->get_option(name)->check(
      [](const std::string& value) { return std::string(value.empty() ? "the value is empty" : ""); });
}

void Command::require(const std::string& name) {
  app_->get_option(name)->required();
}

void Command::require_one_of(std::vector<std::string> names) {
  alternatives_ = std::move(names);
}

void Command::allow_beside(const std::string& name, const std::vector<std::string>& others) {
  companions_[name] = others;
}

int Command::run(int argc, char** argv, const std::function<void()>& body) {
  const auto fail = [&](int status, std::string_view message) {
    fmt::print(stderr, "{}: error: {}\n", app_->get_name(), printable(message, "\n\t"));
    return status;
  };
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size is then an error like a full disk, and is cleaned up
  const auto flushed = [&](int status) {
    return std::fflush(stdout) == 0 && std::ferror(stdout) == 0 ? status
                                                                : fail(1, "cannot write to standard output");
  };
  try {
    app_->parse(argc, argv);
    const auto given = [&](const std::string& name) { return app_->count(name) > 0; };
    const auto counts = [&](const std::string& name) {
      return given(name) && std::ranges::none_of(companions_[name], given);
    };
    if (!alternatives_.empty() && std::ranges::count_if(alternatives_, counts) != 1) {
      throw InputError(fmt::format("give exactly one of {}; see --help", fmt::join(alternatives_, ", ")));
    }
    body();
    return flushed(0);
  } catch (const CLI::Success& request) {
    return flushed(app_->exit(request));
  } catch (const CLI::ParseError& error) {
    return fail(2, fmt::format("{}; see --help", error.what()));
  } catch (const InputError& error) {
    return fail(2, error.what());
  } catch (const std::bad_alloc&) {
    return fail(1, "out of memory");
  } catch (const std::exception& error) {
    return fail(1, error.what());
  }
}

}  // namespace carl
