// What lies behind an Engine.
#pragma once

#include <mutex>

#include "core/api/arguments.h"
#include "core/search/searcher.h"
#include "core/store/losses.h"
#include "core/store/model_store.h"
#include "sampler/interruptible_mutex.h"

namespace carl {

/// The back ends and buffers that searches and embeddings keep from call to call. It serves one call at a
/// time.
class Session : Reporter {
 public:
  Session(const ModelIndex& index, const Processors& processors);

  /// Where the present call's notes and progress go.
  void report_to(Reporter& reporter) { told_ = &reporter; }
  Searcher& searcher() { return searcher_; }
  /// On the chosen device, and in the precision of the model's settings.
  Embedder& embedder();
  /// Lets a GPU, if that is the chosen device, rank by cosine.
  void search_on_device();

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
  std::unique_ptr<Backend> cpu_, device_, exact_device_;
  Searcher searcher_;
  std::optional<Embedder> embedder_;
};

/// Where a model comes from, which decides what saving it may replace.
struct ModelSource {
  static ModelSource of_folder(const std::string& folder);

  std::string name = "the model";  ///< for messages
  std::string title = "model";     ///< of its map
  std::string origin;              ///< see save_model
  Provenance provenance;
};

struct Engine::State {
  State(MappedModel stored, ModelSource from, const Processors& hardware);
  /// For a model that is about to be changed.
  static std::unique_ptr<State> load(const std::string& folder, const Processors& processors);
  static std::unique_ptr<State> map(const std::string& folder, const Processors& processors,
                                    Mapping mapping = Mapping::shared);

  /// Calls `work` with a session that no other thread is using. Searches thus run side by side.
  void side_by_side(const Call& call, const std::function<void(Session&)>& work);
  /// Calls `work` once no other thread is using the one session that may open a GPU.
  void in_turn(const Call& call, const std::function<void(Session&)>& work);
  /// Checks all of a mapped model's files, as whatever writes or serves it must do first.
  void check_files() const;
  /// For the only thread that uses this, once it has changed the model.
  void forget_indexes();
  /// See Provenance::refuse_losses.
  void guard(const std::string& folder);
  /// For the holder of the folder's lock.
  void write(const std::string& folder);

  /// As in TYPE.ids and TYPE.npy. For a type with alias rows they are copies, which are made once.
  const std::vector<std::string>& public_ids_of(TypeId type);
  const float* public_vectors_of(TypeId type);

  Model model;
  ModelSource source;  ///< only its provenance changes, under `stamping`
  Processors processors;
  std::mutex stamping;
  std::optional<ModelIndex> index;

 private:
  const NamedVectors& copy_of_public_rows(TypeId type);

  InterruptibleMutex taking_turns_;
  std::unique_ptr<Session> shared_session_;
  InterruptibleMutex lending_;
  std::vector<std::unique_ptr<Session>> idle_sessions_;
  std::mutex copying_;
  std::map<TypeId, NamedVectors> copies_;
};

/// A node as a result, with no score, reason or description yet.
Engine::Hit hit_of(const ModelIndex& index, NodeId node);

/// Adds its topic and, for a document, its description.
void add_description(const ModelIndex& index, NodeId node, Engine::Hit& hit);
/// Adds its abstract, if its type has text.
void add_abstract(const ModelIndex& index, NodeId node, Engine::Hit& hit);

}  // namespace carl
