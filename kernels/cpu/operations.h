// The operations of kernels/backend.h, which specifies them, each with the threads that run it.
#pragma once

#include "kernels/backend.h"
#include "kernels/cpu/team.h"

namespace carl::cpu {

// multiply.cpp
void multiply(Team team, Input left, Input right, Transpose transpose, Output out, Write write);

// rows.cpp
void fill_uniform(Team team, Span<float> out, float bound, RandomKey key);
void gather_rows(Team team, Input table, Indices rows, Output out);
void scatter_rows(Team team, Input in, Indices rows, Output table);
void normalise_rows(Team team, Input in, Output out);
void normalise_rows_backward(Team team, Input in, Input out_gradient, Output in_gradient);

// sparse.cpp
void sum_rows(Team team, const SparseRows& sparse, Input table, Output out, Write write);
void spread_rows(Team team, const SparseRows& sparse, Input in, Output out, Write write);

// top_k.cpp
void top_k(Team team, Input scores, Matrix<std::int32_t> columns, Output values);

// gru_forward.cpp, gru_backward.cpp
void gru_forward(Team team, const GruBatch& batch, Output out);
void gru_backward(Team team, const GruBatch& batch, Input out_gradient, const GruGradients& gradients);

// loss.cpp, softmax_loss.cpp, skip_gram.cpp
void triplet_loss(Team team, const TripletLoss& task);
void gaussian_loss(Team team, const GaussianLoss& task);
void softmax_loss(Team team, const SoftmaxLoss& task);
void skip_gram(Team team, const SkipGramBatch& batch);

// adam.cpp
void adam(Team team, const AdamState& state, Input gradient, const AdamSettings& settings);
void lazy_adam(Team team, const AdamState& state, Indices rows, Input gradient, const AdamSettings& settings);

}  // namespace carl::cpu
