#include "tools/console.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "core/text/strings.h"

namespace carl {

using namespace std::chrono_literals;

Console::Console(std::FILE* notes) : notes_(notes), terminal_(isatty(STDERR_FILENO) != 0) {}

Console::~Console() {
  clear_bar();
}

void Console::clear_bar() {
  if (std::exchange(bar_shown_, false)) std::fputs("\r\x1b[K", stderr);
}

void Console::note(const std::string& line) {
  clear_bar();
  fmt::print(notes_, "{}\n", printable(line, "\n\t"));
  std::fflush(notes_);
}

void Console::warn(const std::string& line) {
  clear_bar();
  fmt::print(stderr, "warning: {}\n", printable(line, "\n\t"));
}

void Console::stage(const std::string& name) {
  stages_.emplace_back(name, std::chrono::steady_clock::now());
  if (!name.empty()) return;
  const auto seconds = [&](std::size_t first, std::size_t end) {
    return std::chrono::duration<double>(stages_[end].second - stages_[first].second).count();
  };
  note(fmt::format("Took {:.1f} s:", seconds(0, stages_.size() - 1)));
  for (std::size_t i = 0; i + 1 < stages_.size(); ++i)
    note(fmt::format("  {:<24}{:>9.1f} s", stages_[i].first, seconds(i, i + 1)));
}

void Console::last_words(const std::string& line) const {
  std::fputs(fmt::format("{}{}\n", terminal_ ? "\r\x1b[K" : "", line).c_str(), stderr);
}

void Console::progress(const std::string& stage, double fraction, const std::string& detail) {
  if (fraction >= 1) return clear_bar();
  const auto now = std::chrono::steady_clock::now();
  if (now - last_shown_ < (terminal_ ? 100ms : 5000ms)) return;
  last_shown_ = now;
  if (!terminal_)
    return fmt::print(stderr, "{} {:3.0f}%{}{}\n", stage, 100 * fraction, detail.empty() ? "" : ": ", detail);

  // The bar takes the room that the words leave, and the line is cut so that it never wraps.
  winsize window{};
  const int columns =
      ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
  const int width = std::clamp(columns - static_cast<int>(stage.size() + detail.size()) - 10, 4, 30);
  const std::string line =
      fmt::format("{} [{:.<{}}] {:2.0f}% {}", stage, std::string(static_cast<int>(fraction * width), '#'),
                  width, 100 * fraction, detail);
  fmt::print(stderr, "\r{}\x1b[K", line.substr(0, columns - 1));
  bar_shown_ = true;
}

}  // namespace carl
