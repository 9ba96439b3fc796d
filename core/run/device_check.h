#pragma once

#include <span>

#include "core/run/workload.h"
#include "kernels/backend.h"

namespace carl {

/// Takes a CheckBatch through a GPU and through the CPU, often enough to replay a graph with new arguments.
/// Throws std::runtime_error, with what differed, unless they agree.
void check_against_cpu(Backend& gpu, Backend& cpu, const Workload& work, bool half_precision);

/// The largest difference, as a share of the largest expected value. NaN if a given value is not finite.
double relative_error(std::span<const double> given, std::span<const double> expected);

/// The relative error that a result may have. A sound card must never be refused, so this is over ten times
/// what rounding causes. A fault typically changes the whole value.
constexpr double check_tolerance(bool half_precision) {
  return half_precision ? 3e-2 : 1e-3;
}

}  // namespace carl
