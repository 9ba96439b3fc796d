#pragma once

#include "core/config/config.h"
#include "kernels/loader.h"

namespace carl {

/// The arithmetic that a run's or a model's settings allow.
inline BackendOptions backend_options(const Config& config, int threads) {
  const CpuPrecision cpu = config.train.cpu_precision;
  return {.threads = threads,
          .half_precision = config.train.precision == Precision::half,
          .bf16 = cpu == CpuPrecision::bf16 || (cpu == CpuPrecision::automatic && bf16_can_be_faster())};
}

}  // namespace carl
