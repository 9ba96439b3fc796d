// Extending and editing a model.
#include "core/api/updating.h"

#include <fmt/format.h>

#include "core/api/vector_output.h"
#include "core/network/revision/record_changes.h"
#include "core/store/destination.h"
#include "core/store/folder_lock.h"
#include "core/store/model_store.h"
#include "core/topics/find_topics.h"
#include "core/topics/labels.h"
#include "core/train/further.h"
#include "core/train/walk_plan.h"

namespace carl {
namespace {

/// Nothing is removed on the strength of a name that only fits.
NodeId node_to_remove(Searcher& searcher, const std::string& typed) {
  const NodeId node = searcher.finder().find(typed);
  const Model& model = searcher.index().model();
  const TypeId type = model.types.type_of(node);
  const std::string id = typed.substr(typed.find(':') + 1);
  const bool has_type = !is_only_a_doi(typed) && model.types.find(typed.substr(0, typed.find(':'))) == type;
  if (has_type && searcher.index().known().find_any(model.types.name(type), id) == model.types.row_of(node))
    return node;
  const NodeView view(searcher.index(), node);
  throw InputError(fmt::format("'{:.200}' is no id. If you mean {} ({}), give '{}'", typed,
                               name_of(model, node), view.links_text(), view.key()));
}

std::optional<WaitingId> waiting_id(const ModelIndex& index, const std::string& typed) {
  const std::size_t colon = typed.find(':');
  if (colon == std::string::npos || is_only_a_doi(typed)) return {};
  const NodeTypes& types = index.model().types;
  WaitingId wanted{types.find(typed.substr(0, colon)), typed.substr(colon + 1)};
  const bool is_node = index.known().find_any(types.name(wanted.type), wanted.id) != kNoRow;
  if (is_node || !is_waiting(index.model(), wanted)) return {};
  return wanted;
}

/// Files that users keep in a model's folder, such as a map, are carried over as they are.
void warn_of_other_files(const std::filesystem::path& folder, Reporter& reporter) {
  const std::string own = model_stamp(folder);
  std::vector<std::string> names;
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (name != "state" && own.find(' ' + name + '\n') == std::string::npos) names.push_back(name);
  }
  std::ranges::sort(names);
  if (names.empty()) return;
  reporter.warn(fmt::format("these in {} are no part of the model, and may still hold what was removed: {}",
                            folder.string(), some_of(names)));
}

Change edit_of(const Engine::Edit& edit, Session& session, Reporter& reporter) {
  const Model& model = session.searcher().index().model();
  Change change = addition_of(edit.replace, model, reporter);
  const Config::Data& data = change.data;
  const bool replaces =
      !change.nodes.empty() || !data.papers.empty() || !data.nodes.empty() || !data.edges.empty();
  if (!replaces && edit.remove.empty() && edit.aliases.empty())
    throw InputError(
        "there is nothing to change; give --replace, --remove, --aliases, --name-topic or --new-topics");
  change.is_edit = true;
  if (!edit.aliases.empty()) change.data.aliases = edit.aliases;
  for (const std::string& typed : edit.remove) {
    if (std::optional<WaitingId> waiting = waiting_id(session.searcher().index(), typed)) {
      change.removed_waiting.push_back(std::move(*waiting));
    } else {
      change.removed.push_back(node_to_remove(session.searcher(), typed));
    }
  }
  return change;
}

void finish_edit(const Engine::Edit& edit, Model& model, Reporter& reporter) {
  forget_unused_words(model);
  forget_unused_terms(model);
  drop_unfit_metapaths(model);
  const bool only_joins = edit.remove.empty() && !edit.aliases.empty() && edit.replace.data.papers.empty();
  if (only_joins) return;
  reporter.note(
      "The learned weights, and the vectors of other nodes, still reflect what was removed or replaced, "
      "until the next training from the start");
}

bool changes_only_topics(const Engine::Edit& edit) {
  const Dataset& data = edit.replace.data;
  return (edit.new_topics || !edit.topic_names.empty()) && edit.remove.empty() && edit.aliases.empty() &&
         edit.replace.nodes.empty() && data.config.empty() && data.papers.empty() && data.edges.empty() &&
         data.settings.empty();
}

void edit_topics(const Engine::Edit& edit, int threads, Model& model, Reporter& reporter) {
  if (edit.new_topics && !edit.topic_names.empty())
    throw InputError("new topics have new ids, so look at them before you name any");
  if (edit.new_topics || !model.topics) model.topics = find_topics(model, threads);
  Topics& topics = *model.topics;
  if (edit.new_topics)
    reporter.note(fmt::format("Found {}, with new ids and no names", counted(topics.broad_count(), "topic")));
  for (const auto& [typed, name] : edit.topic_names) {
    const TopicId topic = find_topic(model, topics, typed);
    topics.all[topic].name = trim(printable(name));
    reporter.note(
        fmt::format("Topic {} is now '{}'", topics.id(topic), label_text(labels_of(model, topics)[topic])));
  }
}

Engine successor_of(Engine::State& state, Model model) {
  const std::scoped_lock lock(state.stamping);
  return Engine(
      std::make_unique<Engine::State>(MappedModel{std::move(model)}, state.source, state.processors));
}

/// It holds the lock of `to` from before it loads `from`. `change` leaves the new model in the state.
void change_folder(const std::string& from, const std::string& to, const Hardware& hardware, const Call& call,
                   const std::function<void(Engine::State&)>& change) {
  check_destination(to, model_kind());
  const FolderLock lock(to);
  const auto state = Engine::State::load(from, Processors(hardware));
  change(*state);
  state->write(to);
  call.reporter().note(fmt::format("Wrote the model to {}", to));
  note_if_training_is_due(state->model, call.reporter());
}

}  // namespace

Change addition_of(const Engine::Records& records, const Model& model, Reporter& reporter) {
  Change change{data_of_records(records.data, model, reporter), given_nodes_of(records)};
  Config::Data& data = change.data;
  const Config::Data& first = model.config.data;
  if (data.exact_names != first.exact_names) {
    throw InputError(
        fmt::format("the model's data.exact_names is {}, and holds for all of its records; to change it, "
                    "train from the start",
                    first.exact_names));
  }
  if (data.papers.empty()) return change;
  if (data.venues.empty() && !sets_key(records.data, "data.venues")) data.venues = first.venues;
  if (!sets_key(records.data, "data.require_abstract")) data.require_abstract |= first.require_abstract;
  if (data.min_venue_papers == 0 && !sets_key(records.data, "data.min_venue_papers"))
    data.min_venue_papers = first.min_venue_papers;
  return change;
}

void with_update(Engine::State& state, const Call& call, const std::function<Change(Session&)>& make_change,
                 UpdateOptions options, Reporter& embedding_notes, const std::function<void(Update&)>& use) {
  state.check_files();
  state.in_turn(call, [&](Session& session) {
    Embedder& embedder = session.embedder();
    const ModelIndex& index = session.searcher().index();
    const Change change = make_change(session);
    options.features = change.data.features;
    options.threads = state.processors.threads;
    Revision revision = revise(state.model, index.known(), change, options.threads, call.reporter());
    session.report_to(embedding_notes);
    Update update(std::move(revision), embedder, index, options);
    use(update);
  });
}

Engine Engine::extended(const Records& records, const std::string& method, Reporter* reporter) const {
  const Call call(reporter);
  Model larger;
  with_update(
      *state_, call, [&](Session&) { return addition_of(records, state_->model, call.reporter()); },
      {placement_named(method)}, call.reporter(),
      [&](Update& update) { larger = update.apply(state_->model); });
  note_if_training_is_due(larger, call.reporter());
  return successor_of(*state_, std::move(larger));
}

Engine Engine::edited(const Edit& edit, Reporter* reporter) const {
  const Call call(reporter);
  WarningsOnly warnings(call.reporter());
  Model changed;
  if (changes_only_topics(edit)) {
    state_->check_files();
    changed = state_->model;
  } else {
    with_update(
        *state_, call, [&](Session& session) { return edit_of(edit, session, call.reporter()); }, {},
        warnings, [&](Update& update) { changed = update.apply(state_->model); });
    finish_edit(edit, changed, call.reporter());
  }
  edit_topics(edit, state_->processors.threads, changed, call.reporter());
  note_if_training_is_due(changed, call.reporter());
  return successor_of(*state_, std::move(changed));
}

void extend_folder(const std::string& from, const std::string& to, const Engine::Records& records,
                   const Inference& inference, bool force, const Hardware& hardware, Reporter* reporter) {
  const Call call(reporter);
  const UpdateOptions options{.method = placement_named(inference.method),
                              .embeds_known = !inference.out.empty()};
  change_folder(from, to, hardware, call, [&](Engine::State& state) {
    const auto make_change = [&](Session&) {
      Change change = addition_of(records, state.model, call.reporter());
      check_vector_output(state.model, change.data.features, inference.out, to);
      return change;
    };
    with_update(state, call, make_change, options, call.reporter(), [&](Update& update) {
      state.model = update.apply(std::move(state.model));
      // Whatever is refused is refused before anything is written.
      if (!force) state.guard(to);
      Embedding& embedding = update.embedding();
      write_vector_output(state.model, state.model, take_vectors(state.model, embedding), inference.out,
                          call.reporter());
    });
  });
}

void edit_folder(const std::string& from, const std::string& to, const Engine::Edit& edit, bool force,
                 const Hardware& hardware, Reporter* reporter) {
  const Call call(reporter);
  WarningsOnly warnings(call.reporter());
  change_folder(from, to, hardware, call, [&](Engine::State& state) {
    const bool changes_nodes = !changes_only_topics(edit);
    if (changes_nodes) {
      with_update(
          state, call, [&](Session& session) { return edit_of(edit, session, call.reporter()); }, {},
          warnings, [&](Update& update) { state.model = update.apply(std::move(state.model)); });
    }
    if (!force) state.guard(to);
    if (changes_nodes) finish_edit(edit, state.model, call.reporter());
    edit_topics(edit, state.processors.threads, state.model, call.reporter());
  });
  if (!edit.remove.empty()) warn_of_other_files(to, call.reporter());
}

}  // namespace carl
