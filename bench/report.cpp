#include "bench/report.h"

#include <fmt/format.h>

#include <cmath>

namespace carl::bench {
namespace {

struct Roof {
  std::string_view name;
  double share = 0;
};

/// The roof that gives the longer time.
std::optional<Roof> roof_of(const Report& report, const Result& result) {
  const double gemm = report.gemm_rate > 0 ? result.flops / report.gemm_rate : 0;
  const double copy = report.copy_rate > 0 ? result.bytes / report.copy_rate : 0;
  if (gemm == 0 && copy == 0) return {};
  return Roof{gemm > copy ? "GEMM" : "copy", std::max(gemm, copy) / result.timing.median};
}

std::string with_prefix(double value, std::string_view unit) {
  constexpr std::array kPrefixes{"n", "u", "m", "", "k", "M", "G", "T"};
  int prefix = 0;
  for (value *= 1e9; value >= 999.5 && prefix + 1 < std::ssize(kPrefixes); ++prefix) value /= 1000;
  return fmt::format("{:.3g} {}{}", value, kPrefixes[prefix], unit);
}

std::string columns(const Timing& timing, const Result& result) {
  return fmt::format("{:>8} {:>6.1f}% {:>18}", with_prefix(timing.median, "s"), 100 * timing.spread,
                     with_prefix(result.items / timing.median, " " + result.unit + "/s"));
}

std::string remarks(const Figures& figures) {
  std::string text;
  for (const auto& [name, value] : figures) text += fmt::format("  {} {:.3f}", name, value);
  return text;
}

std::string quote(std::string_view text) {
  std::string out = "\"";
  for (const char letter : text) {
    const bool special = letter == '"' || letter == '\\' || static_cast<unsigned char>(letter) < ' ';
    out += special ? fmt::format("\\u{:04x}", static_cast<int>(letter)) : std::string(1, letter);
  }
  return out + '"';
}

std::string members(const Timing& timing, Figures figures) {
  figures.insert({{"seconds", timing.median}, {"spread", timing.spread}, {"samples", timing.samples}});
  std::string text;
  for (const auto& [name, value] : figures)
    text +=
        fmt::format(", {}: {}", quote(name), std::isfinite(value) ? fmt::format("{:.6g}", value) : "null");
  return text;
}

template <class Items, class Write>
std::string list(const Items& items, std::string_view separator, Write write) {
  std::string text;
  for (const auto& item : items) text.append(text.empty() ? "" : separator).append(write(item));
  return '[' + text + ']';
}

}  // namespace

std::string Report::table() const {
  std::string text = fmt::format("{}; {}\n\n{:<14}{:<42}{:>8} {:>7} {:>18}  share of roof\n", device, data,
                                 "benchmark", "shape", "median", "spread", "rate");
  for (const Result& result : results) {
    const std::optional<Roof> roof = roof_of(*this, result);
    text += fmt::format("{:<14}{:<42}{}{}{}\n", result.name, result.shape, columns(result.timing, result),
                        roof ? fmt::format("  {:.0f}% of {}", 100 * roof->share, roof->name) : "",
                        remarks(result.figures));
    for (const PeerResult& peer : result.peers) {
      text += peer.timing ? fmt::format("  {:<12}{:<42}{}  CARL is {:.2f}x as fast{}\n", peer.name,
                                        peer.detail, columns(*peer.timing, result),
                                        peer.timing->median / result.timing.median, remarks(peer.figures))
                          : fmt::format("  {:<12}not run: {}\n", peer.name, peer.detail);
    }
  }
  for (const std::string& failure : failures) text += fmt::format("FAILED {}\n", failure);
  return text;
}

std::string Report::json() const {
  const auto write_result = [&](const Result& result) {
    const auto write_peer = [&](PeerResult peer) {
      if (!peer.timing)
        return fmt::format(R"({{"name": {}, "not_run": {}}})", quote(peer.name), quote(peer.detail));
      peer.figures["speedup"] = peer.timing->median / result.timing.median;
      return fmt::format(R"({{"name": {}, "setting": {}{}}})", quote(peer.name), quote(peer.detail),
                         members(*peer.timing, peer.figures));
    };
    Figures figures = result.figures;
    figures["items_per_second"] = result.items / result.timing.median;
    const std::optional<Roof> roof = roof_of(*this, result);
    if (roof) figures["share_of_roof"] = roof->share;
    return fmt::format(R"({{"name": {}, "shape": {}, "unit": {}, "roof": {}{}, "peers": {}}})",
                       quote(result.name), quote(result.shape), quote(result.unit),
                       roof ? quote(roof->name) : "null", members(result.timing, figures),
                       list(result.peers, ", ", write_peer));
  };
  return fmt::format(
      "{{\"device\": {}, \"threads\": {}, \"data\": {}, \"failures\": {}, \"results\":\n {}}}\n",
      quote(device), threads, quote(data), list(failures, ", ", quote), list(results, ",\n  ", write_result));
}

}  // namespace carl::bench
