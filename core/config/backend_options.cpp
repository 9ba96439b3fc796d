#include "core/config/backend_options.h"

#include "kernels/loader.h"

namespace carl {

BackendOptions backend_options(const Config& config, int threads) {
  const CpuPrecision cpu = config.train.cpu_precision;
  return {.threads = threads,
          .half_precision = config.train.precision == Precision::half,
          .bf16 = cpu == CpuPrecision::bf16 || (cpu == CpuPrecision::automatic && bf16_can_be_faster())};
}

Workload embedding_workload(const Config& config) {
  using enum Operation;
  std::set<Operation> used;
  if (config.encodes()) used.insert({sum_rows, multiply, scatter_rows});  // for bags and for features
  if (config.reads_text() && config.text.gru()) used.insert(gru_forward);
  if (!config.text.pretrained.empty()) used.insert(transformer_layer);
  const bool may_have_hubs = !config.walks.hubs || !config.walks.hubs->empty();
  if (may_have_hubs) used.insert({join_rows, softmax_loss, adam});
  return {used, config.model.dim, config.skip_gram_dim()};
}

Workload training_workload(const Config& config) {
  using enum Operation;
  Workload work = embedding_workload(config);
  std::set<Operation>& used = work.operations;
  if (config.uses_skip_gram()) {
    used.insert({fill_uniform, skip_gram});
    return work;
  }
  used.insert({join_rows, multiply, sum_rows, adam});
  used.insert(config.model.loss == Loss::softmax ? softmax_loss : triplet_loss);
  if (config.model.objective == Objective::hsg_sr) used.insert(gaussian_loss);
  if (used.contains(gru_forward)) used.insert(gru_backward);
  if (config.reads_text())
    used.insert({fill_uniform, config.words.source == WordSource::svd ? spread_rows : skip_gram});
  return work;
}

}  // namespace carl
