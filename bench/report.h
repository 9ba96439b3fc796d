// What a run found, as a table or as JSON.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bench/timing.h"

namespace carl::bench {

using Figures = std::map<std::string, double>;

struct PeerResult {
  std::string name;
  std::string detail;  ///< its best setting, or why it was not run
  std::optional<Timing> timing;
  Figures figures;
};

struct Result {
  std::string name;
  std::string shape;
  Timing timing;
  double items = 0;  ///< in one timed call, as are the two below
  std::string unit;
  double flops = 0;  ///< the least arithmetic; 0 where the GEMM roof does not apply
  double bytes = 0;  ///< the least memory traffic; 0 where the copy roof does not apply
  Figures figures;
  std::vector<PeerResult> peers;
};

struct Report {
  std::string device;
  std::string data;
  Index threads = 0;
  double copy_rate = 0;  ///< bytes read and written a second
  double gemm_rate = 0;  ///< FLOP/s in fp32
  std::vector<Result> results;
  std::vector<std::string> failures;

  [[nodiscard]] std::string table() const;
  [[nodiscard]] std::string json() const;
};

}  // namespace carl::bench
