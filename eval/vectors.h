// The vectors that a method answers with.
#pragma once

#include <map>

#include "core/config/backend_options.h"
#include "core/new_nodes/infer.h"
#include "core/run/device.h"
#include "eval/test_set.h"

namespace carl::eval {

struct Machine {
  Device device = Device::automatic;
  int threads = 1;
  Reporter& reporter;

  /// The back end for giving vectors to new nodes, with a model of these settings.
  [[nodiscard]] std::unique_ptr<Backend> open(const Config& config) const {
    WarningsOnly warnings(reporter);
    return open_device(device, backend_options(config, threads), embedding_workload(config), warnings);
  }
};

/// By group, a row for each old node of its type, or for each new one. A group that the method has no vectors
/// for has a reason instead.
struct Vectors {
  std::map<Group, HostMatrix> of;
  std::map<Group, std::string> lacking;
  std::optional<Model> model;  ///< the one that read_vectors loaded, if `past` is one
};

/// Folders of TYPE.npy and TYPE.ids. All but the first may be empty.
struct VectorFolders {
  std::filesystem::path past;
  std::filesystem::path new_texts;
  std::filesystem::path new_authors;
};

/// Where `folders.past` is a model, it embeds the new nodes that have no folder. Throws InputError for a
/// vector that is missing or not finite, and for a model that saw the test.
Vectors read_vectors(const Machine& machine, const VectorFolders& folders, const TestSet& test,
                     Placement placement);

/// The same for a model in memory. `name` is for messages.
Vectors vectors_of(const Machine& machine, const Model& model, const std::string& name, const TestSet& test,
                   Placement placement);

}  // namespace carl::eval
