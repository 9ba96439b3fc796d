// From what the public interface is given to what the engine takes.
#pragma once

#include <limits>

#include "core/api/carl.h"
#include "core/model/model.h"
#include "core/read/given_nodes.h"
#include "core/run/device.h"
#include "sampler/interruption.h"

namespace carl {

/// Throws InputError, which names the flag, for a value outside the range.
Index within(std::string_view flag, Index value, Index min, Index max = std::numeric_limits<Index>::max());

/// The hardware, once it is checked.
struct Processors {
  explicit Processors(const Hardware& hardware);

  Device device;
  int threads;
};

/// Lasts for one call of the interface, which its reporter may then stop.
class Call {
 public:
  explicit Call(Reporter* reporter);

  [[nodiscard]] Reporter& reporter() const { return *reporter_; }
  /// What was reported, if the caller gave no reporter.
  std::vector<std::string> take_notes() { return std::exchange(notes_.lines, {}); }

 private:
  Notes notes_;
  Reporter* reporter_;
  Interruptible interruptible_;
};

MemoryFiles memory_files(const std::map<std::string, std::string_view>& bytes, const Frames& frames);
ConfigSources sources_of(const Dataset& data);

/// Whether one of its settings is this key, or a part of it.
bool sets_key(const Dataset& data, std::string_view key);

std::vector<GivenNode> given_nodes_of(const Engine::Records& records);

/// How to read records that are new to a model. Files of papers take its columns, unless others are set.
Config::Data data_of_records(const Dataset& data, const Model& model, Reporter& reporter);

}  // namespace carl
