// What lies behind an Engine.
#pragma once

#include <mutex>

#include "core/api/arguments.h"
#include "core/api/turns.h"
#include "core/search/searcher.h"
#include "core/store/losses.h"

namespace carl {

/// The indexes, back ends and buffers that searches and embeddings keep from call to call.
class Session : Reporter {
 public:
  Session(const Model& model, const Processors& processors);

  /// Where the present call's notes and progress go.
  void report_to(Reporter& reporter) { told_ = &reporter; }
  Searcher& searcher() { return searcher_; }
  /// On the chosen device, and in the precision of the model's settings.
  Embedder& embedder();

  struct Fresh {
    Network network;
    FeatureFiles features;
  };
  Fresh read(const Engine::Records& records, bool submissions);

 private:
  void note(const std::string& line) override { told_->note(line); }
  void warn(const std::string& line) override { told_->warn(line); }
  void progress(const std::string& stage, double fraction, const std::string& detail) override {
    told_->progress(stage, fraction, detail);
  }

  Reporter quiet_;
  Reporter* told_ = &quiet_;
  Processors processors_;
  std::unique_ptr<Backend> cpu_, device_;
  Searcher searcher_;
  std::optional<Embedder> embedder_;
};

/// Where a model comes from, which decides what saving it may replace.
struct Lineage {
  static Lineage of_folder(const std::string& folder);

  std::string name = "the model";  ///< for messages
  std::string title = "model";     ///< of its map
  std::string origin;              ///< see save_model
  Provenance provenance;
};

struct Engine::State {
  State(Model trained, Lineage from, const Processors& hardware)
      : model(std::move(trained)), lineage(std::move(from)), processors(hardware) {}
  static std::unique_ptr<State> load(const std::string& folder, const Processors& processors);

  /// Calls `work` once no other thread is using the session.
  void in_turn(const Call& call, const std::function<void(Session&)>& work);
  /// See Provenance::refuse_losses.
  void guard(const std::string& folder);
  /// For the holder of the folder's lock.
  void write(const std::string& folder);

  /// A copy of a type's public rows, for one that has alias rows. It is made once.
  const NamedVectors& public_rows(TypeId type);

  Model model;
  Lineage lineage;  ///< only its provenance changes, under `stamping`
  Processors processors;
  Turns turns;
  std::mutex stamping;
  std::optional<Session> session;
  std::mutex copying;
  std::map<TypeId, NamedVectors> copies;
};

/// A node as a result, with no score, reason or description yet.
Engine::Hit hit_of(ModelIndex& index, NodeId node);

/// The records of a text in any format of papers, which must outlive them.
Engine::Records records_of_text(const std::string& papers);

}  // namespace carl
