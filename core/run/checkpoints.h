// How a long job lets its state be saved, so that a later run goes on from it to the same result.
#pragma once

#include <functional>
#include <string>
#include <type_traits>

#include "kernels/host_matrix.h"

namespace carl {

/// Saves or restores named values. One function lists a job's state for both, so the two cannot disagree.
/// The names and types are part of the checkpoint's format.
class Archive {
 public:
  virtual ~Archive() = default;

  template <class T>
    requires std::is_arithmetic_v<T>
  void add(const std::string& name, T& value) {
    begin(name, sizeof(T));
    transfer(std::as_writable_bytes(std::span(&value, 1)));
  }
  /// Takes the stored shape.
  void add(const std::string& name, HostMatrix& matrix);
  /// Takes the stored length.
  void add(const std::string& name, std::string& text);
  /// An array on the device, which must have its size already.
  template <class T>
  void add(const std::string& name, Backend& backend, Span<T> values) {
    add(name, backend, reinterpret_cast<std::byte*>(values.data), values.size * Index{sizeof(T)});
  }

  /// Bytes that are too many to hold at once. `move` is given each piece in turn, with its offset: to fill
  /// before it is saved, or to take once it is restored.
  void add_in_pieces(const std::string& name, Index bytes, Index piece_bytes,
                     const std::function<void(Index, std::span<std::byte>)>& move);
  [[nodiscard]] virtual bool restores() const = 0;

 private:
  void add(const std::string& name, Backend& backend, std::byte* device, Index bytes);

  /// Starts an entry. When restoring, throws unless there is one of this name and size.
  virtual void begin(const std::string& name, Index bytes) = 0;
  /// Writes or fills the entry's next bytes.
  virtual void transfer(std::span<std::byte> bytes) = 0;
};

/// A checkpoint has a part for each job that is under way. This class itself saves nothing.
class Checkpoints {
 public:
  using State = std::function<void(Archive&)>;

  /// While this lives, the state is a part of every checkpoint.
  class Part {
   public:
    Part(Checkpoints& checkpoints, std::string name, State state);
    Part(const Part&) = delete;
    Part& operator=(const Part&) = delete;
    ~Part();

   private:
    Checkpoints* checkpoints_;
  };

  virtual ~Checkpoints() = default;

  /// Whether the run resumes from a checkpoint with this part, and has yet to restore it.
  [[nodiscard]] virtual bool holds(const std::string& /*part*/) const { return false; }
  /// Restores the part, if holds(part), and says whether it did.
  virtual bool restore(const std::string& /*part*/, const State& /*state*/) { return false; }
  /// Restores the part where there is one, and keeps it in later checkpoints.
  [[nodiscard]] Part resume(const std::string& part, const State& state) {
    restore(part, state);
    return {*this, part, state};
  }
  /// Says that every part is ready to be saved, after so many steps of a stage. May throw to stop the run.
  virtual void offer(std::string_view /*stage*/, Index /*steps*/) {}
  /// The same after a stage, when no offer will come for long.
  virtual void rest(std::string_view /*stage*/) {}

 protected:
  struct NamedState {
    std::string name;
    State state;
  };
  [[nodiscard]] const std::vector<NamedState>& parts() const { return parts_; }

 private:
  std::vector<NamedState> parts_;
};

/// One that saves nothing.
Checkpoints& no_checkpoints();

}  // namespace carl
