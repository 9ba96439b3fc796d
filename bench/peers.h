// Runs other people's implementations of the same work, each in a process of its own.
//
// A peer is given a folder of .npy files and some arguments. For each setting that it times, it prints one
// line: the setting's name, a tab, and its samples in seconds. The lowest median stands for the peer.
#pragma once

#include <filesystem>
#include <span>

#include "bench/report.h"
#include "core/io/npy.h"
#include "core/io/output_file.h"

namespace carl::bench {

/// A peer's inputs, in a temporary folder.
struct PeerFiles : ScratchFolder {
  PeerFiles() : ScratchFolder(std::filesystem::temp_directory_path()) {}

  void put(const std::string& name, std::span<const std::int32_t> values) const {
    write_npy(path() / (name + ".npy"), values, std::ssize(values), 1);
  }
  void put(const std::string& name, const HostMatrix& matrix) const {
    write_npy(path() / (name + ".npy"), matrix);
  }
};

class Peers {
 public:
  /// With no interpreter, peers are turned off. `limit` is the seconds that each peer may take over all of
  /// its runs, so that one that hangs costs only its own figures.
  Peers(std::vector<std::string> pythons, double limit, bool on_host, int threads, double seconds)
      : pythons_(std::move(pythons)),
        limit_(limit),
        on_host_(on_host),
        threads_(threads),
        seconds_(seconds) {}

  [[nodiscard]] bool wanted() const { return !pythons_.empty(); }
  /// `task` is "gru", or the preset of a step: "paper" or "default".
  [[nodiscard]] PeerResult pytorch(const PeerFiles& files, const std::string& task);
  /// Leaves vectors.npy among the files.
  [[nodiscard]] PeerResult gensim(const PeerFiles& files);
  /// Leaves vectors.npy too.
  [[nodiscard]] PeerResult grape(const PeerFiles& files);
  /// The same. `graph` is the encoder as an ONNX file.
  [[nodiscard]] PeerResult onnx_runtime(const PeerFiles& files, const std::string& graph);
  [[nodiscard]] PeerResult cudnn(const PeerFiles& files);

 private:
  /// Tries each interpreter until one can run the script.
  [[nodiscard]] PeerResult python(const std::string& name, const PeerFiles& files, const std::string& script,
                                  const std::vector<std::string>& arguments);
  PeerResult run(const std::string& name, const PeerFiles& files, std::vector<std::string> command);

  std::vector<std::string> pythons_;
  double limit_;
  std::map<std::string, double> seconds_used_;
  bool on_host_;
  int threads_;
  double seconds_;
};

}  // namespace carl::bench
