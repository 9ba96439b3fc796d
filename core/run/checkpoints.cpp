#include "core/run/checkpoints.h"

namespace carl {

void Archive::add(const std::string& name, HostMatrix& matrix) {
  add(name + ".rows", matrix.rows);
  add(name + ".cols", matrix.cols);
  begin(name, matrix.rows * matrix.cols * Index{sizeof(float)});
  matrix.values.resize(matrix.rows * matrix.cols);
  transfer(std::as_writable_bytes(std::span(matrix.values)));
}

void Archive::add(const std::string& name, Backend& backend, std::byte* device, Index bytes) {
  constexpr Index kPieceBytes = Index{1} << 22;  // so that the host never needs room for a whole table
  begin(name, bytes);
  std::vector<std::byte> piece;
  for (Index at = 0; at < bytes; at += kPieceBytes) {
    piece.resize(std::min(kPieceBytes, bytes - at));
    if (!restores()) backend.download(piece.data(), device + at, piece.size());
    transfer(piece);
    if (restores()) backend.upload(device + at, piece.data(), piece.size());
  }
}

Checkpoints::Part::Part(Checkpoints& checkpoints, std::string name, State state)
    : checkpoints_(&checkpoints) {
  checkpoints.parts_.push_back({std::move(name), std::move(state)});
}

Checkpoints::Part::~Part() {
  checkpoints_->parts_.pop_back();
}

Checkpoints& no_checkpoints() {
  thread_local Checkpoints none;
  return none;
}

}  // namespace carl
