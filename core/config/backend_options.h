// What a config asks of a device.
#pragma once

#include "core/config/config.h"
#include "core/run/workload.h"
#include "kernels/backend.h"

namespace carl {

/// The arithmetic that a run's or a model's settings allow.
BackendOptions backend_options(const Config& config, int threads);

/// Of giving vectors to new nodes, with a model of these settings.
Workload embedding_workload(const Config& config);
/// Of a whole run, from the word vectors to the ranking's fit.
Workload training_workload(const Config& config);

}  // namespace carl
