#include "core/run/checkpoints.h"

namespace carl {

void Archive::add(const std::string& name, HostMatrix& matrix) {
  add(name + ".rows", matrix.rows);
  add(name + ".cols", matrix.cols);
  begin(name, matrix.rows * matrix.cols * Index{sizeof(float)});
  matrix.values.resize(matrix.rows * matrix.cols);
  transfer(std::as_writable_bytes(std::span(matrix.values)));
}

void Archive::add(const std::string& name, std::string& text) {
  Index bytes = std::ssize(text);
  add(name + ".bytes", bytes);
  begin(name, bytes);
  text.resize(bytes);
  transfer(std::as_writable_bytes(std::span(text)));
}

void Archive::add(const std::string& name, Backend& backend, std::byte* device, Index bytes) {
  constexpr Index kPieceBytes = Index{1} << 22;  // so that the host never needs room for a whole table
  add_in_pieces(name, bytes, kPieceBytes, [&](Index at, std::span<std::byte> piece) {
    restores() ? backend.upload(device + at, piece.data(), piece.size())
               : backend.download(piece.data(), device + at, piece.size());
  });
}

void Archive::add_in_pieces(const std::string& name, Index bytes, Index piece_bytes,
                            const std::function<void(Index, std::span<std::byte>)>& move) {
  begin(name, bytes);
  std::vector<std::byte> piece;
  for (Index at = 0; at < bytes; at += piece_bytes) {
    piece.resize(std::min(piece_bytes, bytes - at));
    if (!restores()) move(at, piece);
    transfer(piece);
    if (restores()) move(at, piece);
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
