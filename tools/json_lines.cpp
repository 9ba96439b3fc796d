#include "tools/json_lines.h"

#include <fmt/format.h>

#include <cstdio>

namespace carl {
namespace {

constexpr std::size_t kMostLineBytes = 64 << 20;

/// False at the end of the input. A line past the limit keeps one byte more than that, and no further.
bool read_line(std::string& line) {
  line.clear();
  for (int c = getchar_unlocked(); c != '\n'; c = getchar_unlocked()) {
    if (c == EOF) return !line.empty();
    if (line.size() <= kMostLineBytes) line += static_cast<char>(c);
  }
  return true;
}

Json reply_to_line(const std::string& line, const std::function<Json(Request&, Notes&)>& answer) {
  if (line.size() > kMostLineBytes)
    return {{"error", fmt::format("the line is longer than the limit of {} MB", kMostLineBytes >> 20)},
            {"notes", Json::array()}};
  Notes notes;
  return reply_to(line, notes, [&](Request& request) { return answer(request, notes); }).body;
}

}  // namespace

void answer_json_lines(const std::function<Json(Request&, Notes&)>& answer) {
  for (std::string line; read_line(line);) {
    fmt::print("{}\n", json_text(reply_to_line(line, answer)));
    if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
  }
}

}  // namespace carl
