// One call of each operation, as data. reference() computes its results slowly and plainly, in double
// precision (reference*.cpp), and run() computes the same ones on a back end (cases.cpp).
#pragma once

#include <map>
#include <optional>
#include <string>

#include "kernels/backend.h"
#include "test/kernels/table.h"

namespace carl::test {

class Device;

/// By name. The gradient of an input "x" is "x gradient".
using Results = std::map<std::string, Table>;

struct Case {
  virtual ~Case() = default;
  [[nodiscard]] virtual Results reference() const = 0;
  [[nodiscard]] virtual Results run(Device& device) const = 0;
};

/// A case whose result "out" is added to `start`, or with no `start` overwrites poison.
struct WritingCase : Case {
  std::optional<Table> start;
};

struct MultiplyCase : WritingCase {
  Table left;
  Table right;
  Transpose transpose = Transpose::none;

  [[nodiscard]] Index rows() const { return transpose == Transpose::left ? left.cols : left.rows; }
  [[nodiscard]] Index cols() const { return transpose == Transpose::right ? right.rows : right.cols; }
  [[nodiscard]] Results reference() const override;
  [[nodiscard]] Results run(Device& device) const override;
};

struct SumRowsCase : WritingCase {
  Sparse sparse;
  Table table;

  [[nodiscard]] Results reference() const override;
  [[nodiscard]] Results run(Device& device) const override;
};

struct SpreadRowsCase : WritingCase {
  Sparse sparse;
  Table in;
  Index columns = 0;

  [[nodiscard]] Results reference() const override;
  [[nodiscard]] Results run(Device& device) const override;
};

struct ScatterCase : Case {
  Table table;
  Ids rows;
  Table in;

  [[nodiscard]] Results reference() const override;
  [[nodiscard]] Results run(Device& device) const override;
};

struct TransformerCase : Case {
  TransformerShape shape;
  Table weights;  ///< as TransformerLayer::packed reads them
  Ids offsets;
  Table states;

  [[nodiscard]] Results reference() const override;
  [[nodiscard]] Results run(Device& device) const override;
};

/// Both passes. The gradient of `first` starts as zeros, and is found only if there are first_rows.
struct JoinCase : Case {
  Table first;
  Ids first_rows;
  Table second;
  Ids second_rows;
  bool unit = false;
  Table out_gradient;

  [[nodiscard]] Results reference() const override;
  [[nodiscard]] Results run(Device& device) const override;
};

struct TopKCase : Case {
  Table scores;
  Index k = 0;

  [[nodiscard]] Results reference() const override;
  [[nodiscard]] Results run(Device& device) const override;
};

struct AdamCase : Case {
  Table values;
  Table mean;
  Table variance;
  Table gradient;
  std::optional<Ids> rows;  ///< for lazy Adam
  std::optional<Sparse> spread;
  Table source;
  int copies = 1;  ///< that one call updates; the results are of the last
  AdamSettings settings;

  [[nodiscard]] Results reference() const override;
  [[nodiscard]] Results run(Device& device) const override;
};

struct GruCase : Case {
  Table input;
  Table recurrent;
  Table bias;
  Table words;
  Ids offsets;
  Ids tokens;
  Table out_gradient;
  GruMode mode = GruMode::training;
  bool word_gradients = true;

  [[nodiscard]] Results reference() const override;
  [[nodiscard]] Results run(Device& device) const override;
};

/// Random weights, and texts of these lengths.
GruCase make_gru(Ids lengths, Index dim, Index word_dim = 7, Index words = 19, std::uint64_t seed = 1);

struct TripletCase : Case {
  Table vectors;
  Ids triplets;
  float scale = 1;

  [[nodiscard]] Results reference() const override;
  [[nodiscard]] Results run(Device& device) const override;
};

struct GaussianCase : Case {
  Table vectors;
  Table encoded;
  Ids rows;
  Table weights;
  Table start;  ///< of the vectors' gradient

  [[nodiscard]] Results reference() const override;
  [[nodiscard]] Results run(Device& device) const override;
};

struct SoftmaxCase : Case {
  Table queries;
  std::optional<Table> keys;
  Ids groups;
  Table bias;
  Sparse targets;
  float temperature = 1;
  bool frozen_queries = false;

  [[nodiscard]] Results reference() const override;
  [[nodiscard]] Results run(Device& device) const override;
};

/// Its results are the tables' moves, which the tables themselves would drown.
struct SkipGramCase : Case {
  Table centres;
  std::optional<Table> contexts;  ///< without it, the centres' table serves both
  Ids offsets;
  Ids ids;
  Ids negatives;
  Index negative_count = 0;  ///< of each sequence
  int window = 1;
  float negative_weight = 1;
  float rate = 1;
  float max_uses = 1;
  bool with_loss = true;

  [[nodiscard]] Results reference() const override;
  [[nodiscard]] Results run(Device& device) const override;
};

}  // namespace carl::test
