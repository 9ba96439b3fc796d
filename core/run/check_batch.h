// The built-in batch with which a GPU is checked: small, random tasks for each operation of a workload. It
// holds the same numbers on every back end. All weights are random, as a real run's GRU starts with an output
// of zero, which would hide a broken recurrence.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "core/run/workload.h"
#include "kernels/buffer.h"

namespace carl {

class CheckBatch {
 public:
  struct Result {
    std::string name;  ///< for a message: "the GRU's output"
    std::vector<double> values;
  };

  /// The GRU gets a task of a few texts, and one for each of these counts; see Backend::gru_thresholds.
  CheckBatch(Backend& backend, const Workload& work, const std::vector<Index>& gru_thresholds);

  /// Takes the tasks that make up a training step as one step, and in round 0 the others too. Every round
  /// starts from the same arrays, and changes some rates and scales, as a real step would.
  std::vector<Result> run(int round);

 private:
  /// An array that a task writes.
  struct Written {
    std::string name;
    std::function<void()> reset;
    std::function<std::vector<double>()> read;
  };
  struct Tasks {
    std::vector<std::function<void(int round)>> calls;
    std::vector<Written> written;
  };

  template <class T>
  Matrix<T> put(const std::vector<T>& values, Index cols = 1);
  std::vector<float> draw(Index count, float low, float high);
  std::vector<std::int32_t> draw_below(Index count, Index bound);
  Output random(Index rows, Index cols, float bound = 1);
  /// Every other row, from the last down.
  Indices distinct_rows(Index count);
  SparseRows random_sparse(Index longest);

  /// An output to overwrite. It starts as all ones in its bits, which is NaN or -1.
  template <class T = float>
  Matrix<T> output(Tasks& tasks, const std::string& name, Index rows, Index cols = 1);
  /// An array to change, which starts at random in [low, high). Its result is the change.
  Output changed(Tasks& tasks, const std::string& name, Index rows, Index cols, float low = -1,
                 float high = 1);
  /// A sum that its task starts by zeroing.
  double* loss(Tasks& tasks, const std::string& name);

  void add_random_numbers();
  void add_products();
  void add_joined_rows();
  void add_scattered_rows();
  void add_summed_rows();
  void add_spread_rows();
  void add_top_k();
  void add_gru(Tasks& tasks, Index texts, GruMode mode);
  void add_transformer(Index head_width);
  void add_triplet_loss();
  void add_gaussian_loss();
  void add_softmax_loss();
  void add_skip_gram(Index dim);
  void add_adam();

  Backend& backend_;
  Index dim_;
  ReservedScratch scratch_;
  Random random_{RandomKey{1}};
  std::deque<Buffer<std::byte>> arrays_;
  Tasks step_;
  Tasks others_;
};

}  // namespace carl
