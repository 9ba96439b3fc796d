// The operations of kernels/backend.h, which says what each computes.
#pragma once

#include "kernels/cuda/context.h"

namespace carl::cuda {

void fill_uniform(Context& context, Span<float> out, float bound, RandomKey key);
void gather_rows(Context& context, Input table, Indices rows, Output out);
void scatter_rows(Context& context, Input in, Indices rows, Output table);
void sum_rows(Context& context, const SparseRows& sparse, Input table, Output out, Write write);
void spread_rows(Context& context, const SparseRows& sparse, Input in, Output out, Write write);
void normalise_rows(Context& context, Input in, Output out);
void normalise_rows_backward(Context& context, Input in, Input out_gradient, Output in_gradient);
void top_k(Context& context, Input scores, Matrix<std::int32_t> columns, Output values);

std::size_t gru_workspace_bytes(const Context& context, const GruShape& shape, GruMode mode);
void gru_forward(Context& context, const GruBatch& batch, Output out);
void gru_backward(Context& context, const GruBatch& batch, Input out_gradient, const GruGradients& gradients);

void triplet_loss(Context& context, const TripletLoss& task);
void gaussian_loss(Context& context, const GaussianLoss& task);
void softmax_loss(Context& context, const SoftmaxLoss& task);
void skip_gram(Context& context, const SkipGramBatch& batch);
void adam(Context& context, const AdamState& state, Input gradient, const AdamSettings& settings);
void lazy_adam(Context& context, const AdamState& state, Indices rows, Input gradient,
               const AdamSettings& settings);

}  // namespace carl::cuda
