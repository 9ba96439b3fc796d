#include "bench/report.h"

#include <fmt/format.h>

#include <array>

#include "core/text/json.h"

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
  for (const auto& [name, value] : figures) text += fmt::format("  {} {:.4f}", name, value);
  return text;
}

void add_figures(const Timing& timing, const Figures& figures, Json& json) {
  json.update({{"seconds", timing.median}, {"spread", timing.spread}, {"samples", timing.samples}});
  json.update(figures);
}

Json json_of(const PeerResult& peer, const Result& ours) {
  if (!peer.timing) return {{"name", peer.name}, {"not_run", peer.detail}};
  Json json{
      {"name", peer.name}, {"setting", peer.detail}, {"speedup", peer.timing->median / ours.timing.median}};
  add_figures(*peer.timing, peer.figures, json);
  return json;
}

Json json_of(const Result& result, const std::optional<Roof>& roof) {
  Json json{{"name", result.name},
            {"shape", result.shape},
            {"unit", result.unit},
            {"items_per_second", result.items / result.timing.median},
            {"roof", roof ? Json(roof->name) : Json()}};
  if (roof) json["share_of_roof"] = roof->share;
  add_figures(result.timing, result.figures, json);
  json["peers"] = json_array(result.peers, [&](const PeerResult& peer) { return json_of(peer, result); });
  return json;
}

}  // namespace

std::string Report::table() const {
  std::string text = fmt::format("{}; {}\n\n{:<32}{:<42}{:>8} {:>7} {:>18}  share of roof\n", device, data,
                                 "benchmark", "shape", "median", "spread", "rate");
  for (const Result& result : results) {
    const std::optional<Roof> roof = roof_of(*this, result);
    text += fmt::format("{:<32}{:<42}{}{}{}\n", result.name, result.shape, columns(result.timing, result),
                        roof ? fmt::format("  {:.0f}% of {}", 100 * roof->share, roof->name) : "",
                        remarks(result.figures));
    for (const PeerResult& peer : result.peers) {
      text += peer.timing ? fmt::format("  {:<30}{:<42}{}  CARL is {:.2f}x as fast{}\n", peer.name,
                                        peer.detail, columns(*peer.timing, result),
                                        peer.timing->median / result.timing.median, remarks(peer.figures))
                          : fmt::format("  {:<30}not run: {}\n", peer.name, peer.detail);
    }
  }
  for (const std::string& failure : failures) text += fmt::format("FAILED {}\n", failure);
  return text;
}

std::string Report::json() const {
  const auto convert = [&](const Result& result) { return json_of(result, roof_of(*this, result)); };
  return json_text({{"device", device},
                    {"threads", threads},
                    {"data", data},
                    {"failures", failures},
                    {"results", json_array(results, convert)}}) +
         '\n';
}

}  // namespace carl::bench
