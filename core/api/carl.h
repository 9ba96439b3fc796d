// CARL as a library: train, load or edit a model, embed new nodes, search, assign reviewers, map and
// evaluate. The commands and the Python package are written on it, and docs/reference/library.md introduces
// it.
//
//   find_package(carl REQUIRED)
//   target_link_libraries(app PRIVATE carl::carl)
//
// It needs C++17. Bad input throws InputError, and other failures a std::runtime_error, each with a message
// for the user. A function that takes a Reporter gives it notes, warnings and progress, on the caller's
// thread. A field with no comment means what the command's flag of that name does.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/run/reporter.h"
#include "core/text/frame.h"
#include "kernels/error.h"

#pragma GCC visibility push(default)
namespace carl {

/// Such as "0.8.0".
std::string version();
/// A year or a date, in years. The error for anything else calls it `name`.
double time_given(std::string_view name, const std::string& text);
/// A text as a cell of CSV, which no spreadsheet takes for a formula.
std::string spreadsheet_cell(std::string_view text);

struct Hardware {
  std::string device = "auto";  ///< or cpu or cuda; of searches, only search_each by cosine uses a GPU
  int threads = 0;              ///< 0 for every core
};

/// The number of threads that this hardware gives.
int thread_count(const Hardware& hardware);
/// From now on, the calling thread gets no help from others. That is quickest where each core has a caller of
/// its own, as in a server.
void work_alone_on_this_thread();

using Frames = std::map<std::string, std::shared_ptr<const Frame>>;

/// Data and settings. Later members override earlier ones.
struct Dataset {
  std::string config{};                 ///< a YAML file
  std::vector<std::string> settings{};  ///< KEY=VALUE
  std::vector<std::string> papers{};    ///< files
  /// Bytes that stand for the files of these names, wherever papers, a table, aliases, labels or a
  /// conference's files are named. They must outlive the call.
  std::map<std::string, std::string_view> in_memory{};
  /// The same for tables and papers that the program holds as values.
  Frames frames{};
  std::vector<std::string> edges{};  ///< files of edges that need no config
};

struct Inference {
  std::string method = "peers";
  std::string out{};  ///< a folder for TYPE.npy, TYPE.ids and merges.tsv, if they are wanted
};

/// One round of reviewing. See carl_assign.
struct Conference {
  Dataset submissions;
  std::string reviewers;
  std::vector<std::string> conflicts{}, bids{};
  std::int64_t per_paper = 3;
  std::int64_t max_load = 0;  ///< 0 for even loads
  std::optional<double> coauthors_since{};
  bool anonymous = false;
  std::string format{};
  std::string out{};                 ///< a folder for the command's files, if they are wanted
  std::string keep{};                ///< an earlier assignment, whose pairs stay
  std::vector<std::string> roles{};  ///< of the members who review; by default, the ordinary members do
};

struct ReviewAssignment {
  struct Review {
    std::string paper, title, reviewer, email;
    float score = 0;
    std::string reason;
  };
  struct Conflict {
    std::string paper, reviewer, cause, detail;
  };

  struct Change {
    std::string paper, reviewer, email, change, cause;
  };
  struct Unmatched {
    std::string file;
    std::int64_t line = 0;
    std::string entry, cause;
  };

  std::vector<Review> reviews;      ///< by submission, and each one's best reviewer first
  std::vector<Conflict> conflicts;  ///< one for each cause
  std::vector<std::string> papers, reviewers;
  std::vector<float> scores;  ///< a row for each paper and a column for each reviewer; -inf for a conflict
  std::vector<std::string> summary;
  std::string report;                ///< an HTML page
  std::vector<Change> changes;       ///< the rows of changes.csv
  std::vector<Unmatched> unmatched;  ///< entries, rows and columns of the files that had no effect
};

struct MapOptions {
  /// The page grows by 250 bytes a point.
  static constexpr std::int64_t kMostPoints = 200'000;

  std::vector<std::string> types{};  ///< by default, all but outside references
  std::int64_t max_points = 50'000;
  std::int64_t seed = 0;
};

struct MapPage {
  struct Point {
    std::string type, id, name;
    float x = 0, y = 0;
    int cluster = 0;  ///< its place in `clusters`
  };

  std::string html;
  std::string json;  ///< the data that the page's scripts draw, in a format that may change
  std::vector<std::string> summary;
  std::vector<Point> points;
  /// The label of each topic, in the order of their ids, and then one for any points that have no topic.
  std::vector<std::vector<std::string>> clusters;
};

/// What a model's field holds. docs/reference/topics.md describes the tables.
struct TopicReport {
  Frame topics, years, leaders;
  std::string html;
};

/// Where to write. An empty path is not written.
struct Exports {
  std::string word2vec{}, projector{}, map{};
  MapOptions options{};  ///< its types apply to all three
  std::string tables{};  ///< a folder for every Engine::table, as CSV
  std::string topics{};  ///< a folder for the TopicReport
};

/// A test on later or held-out edges. See carl_eval.
struct EdgeTest {
  Dataset data;                   ///< from before and after the split
  std::optional<double> split{};  ///< a year
  std::int64_t hold_out = 0;      ///< a percentage; with neither, 10
  std::vector<std::string> tasks{}, relations{};
  std::int64_t seed = 0;
  std::string method = "peers";
};

/// A test on a file of edges that training has not seen. See carl_eval edges.
struct EdgeFileTest {
  std::string file;
  std::string relation{};  ///< may be empty in a model that has only one
  std::int64_t k = 10;
  std::map<std::string, std::string_view> in_memory{};  ///< as in Dataset
  Frames frames{};
};

/// A test of classes and clusters. See carl_eval classes.
struct LabelTest {
  std::string labels;
  std::string type{}, column{};
  std::int64_t train = 0;  ///< a percentage; 0 for the table's own parts, or else 10
  std::int64_t seed = 0;
  std::map<std::string, std::string_view> in_memory{};  ///< as in Dataset
  Frames frames{};
};

struct ScoreSheet {
  std::string table, json;
};

/// A trained model, which never changes. Threads may share one. Their searches run side by side, and their
/// embeddings take turns.
class Engine {
 public:
  /// A node of any type that the model lacks, such as a film with its cast.
  struct NewNode {
    std::string type;
    std::string id;  ///< may be empty
    std::string name;
    std::string text;
    std::optional<double> time;                             ///< a year
    std::map<std::string, std::vector<std::string>> edges;  ///< by relation, the ids at the other end
  };

  /// What is new to the model: the nodes, if there are any, and otherwise the data. Only the keys of `data`
  /// may be set, and papers are read with the model's columns unless others are given.
  struct Records {
    Dataset data{};
    std::vector<NewNode> nodes{};
    bool quiet = false;  ///< whether reading them gives no summary
  };

  /// See carl_edit.
  struct Edit {
    Records replace{};
    std::vector<std::string> remove{};  ///< TYPE:ID
    std::string aliases{};              ///< a file, or one of `replace.data` that is in memory
    /// Topics and their new names. An empty name brings back a topic's own label.
    std::vector<std::pair<std::string, std::string>> topic_names{};
    bool new_topics = false;
  };

  /// Of one type.
  struct Vectors {
    std::string type;
    std::vector<std::string> ids;
    std::vector<float> values;  ///< a row for each id
  };

  struct Named {
    std::string node;  ///< TYPE:ID
    std::string name;
  };

  struct Reason {
    /// Such as "Both cite", and those papers. It may have no nodes.
    struct Line {
      std::string heading;
      std::vector<Named> nodes;
    };

    std::vector<std::string> words;  ///< of the query, which the result has, or its closest nodes have
    std::vector<Named> closest;      ///< its neighbours that are most like the query: an author's papers
    std::vector<Named> shared;       ///< what both it and the query are linked to: co-authors, references
    std::vector<Line> lines{};       ///< all of it in words, if Search::reason_lines asks for that

    /// All three on one line.
    [[nodiscard]] std::string text() const;
  };

  struct Hit {
    /// TYPE:ID
    [[nodiscard]] std::string node() const { return type + ':' + id; }

    std::string type;
    std::string id;
    std::string name;
    float cosine = 0;
    std::int64_t links = 0;  ///< for an author, papers
    std::optional<int> last_year;
    float score = 0;  ///< by which the results are ordered
    Reason reason{};
    // These four describe a document, such as a paper.
    std::map<std::string, std::vector<std::string>> linked{};  ///< names, under "authors", "venue" and so on
    std::optional<int> year{};
    std::string doi{};
    std::optional<std::int64_t> citations{};
    std::string description{};          ///< the four on one line
    std::vector<std::string> single{};  ///< the labels in `linked` that never have two names, such as "venue"
    std::string linked_to{};            ///< what `links` counts: a type, or "link"
    std::string query{};                ///< TYPE:ID of what it answers, or "text"
    std::int64_t row = 0;               ///< its place in ids(type)
    std::string topic{};  ///< the id of its subtopic, such as "3.2", if it is of the type that has them
    std::optional<std::string> abstract{};  ///< if Search::abstracts asks for it, and its type has text
  };

  /// For a name that fits no node, or several. The message lists the candidates too.
  struct UnknownNode : InputError {
    UnknownNode(const std::string& message, std::vector<Hit> nodes)
        : InputError(message), candidates(std::make_shared<std::vector<Hit>>(std::move(nodes))) {}

    std::shared_ptr<const std::vector<Hit>> candidates;
  };

  struct Search {
    std::string type;  ///< of the results; if empty, that of the query
    std::int64_t k = 10;
    std::optional<std::vector<std::string>> among;  ///< ids or names
    std::int64_t min_links = 0;
    std::optional<double> since;  ///< a year
    bool exclude_linked = false;
    std::optional<double> before{};     ///< a year
    std::vector<std::string> unlike{};  ///< nodes that results are to be unlike
    std::string rank{};                 ///< "learned" or "cosine"; if empty, the model's own
    bool anonymous = false;             ///< whether a submission may name no author
    std::string relation{};             ///< that is to link the results with the query; may be empty
    bool details = true;                ///< whether hits have reasons and descriptions, which take time
    std::string about{};                ///< a subject that the results of a query of nodes are to be on
    std::vector<std::string> topics{}, venues{}, institutions{};
    bool abstracts = false;
    bool reason_lines = false;
  };

  /// Many queries. Give one of the three.
  struct Queries {
    std::string all{};                 ///< a type, each of whose nodes is a query
    std::vector<std::string> nodes{};  ///< TYPE:ID or TYPE:NAME
    std::vector<std::string> texts{};  ///< their results have the `query` text:0, text:1 and so on
  };

  struct Results {
    std::vector<Hit> hits;  ///< best first
    /// Of what was left out. With no Reporter, what that would be told comes first.
    std::vector<std::string> notes;
    std::string query{};
    std::string fault{};  ///< from search_records and search_each: why this query has no answer
    bool fits = true;     ///< false for a text that is off the model's subjects; the first note then says so
    bool named = false;   ///< whether the hits are what a text names, as a DOI or a person's name does
  };

  /// What kinds of thing a model holds.
  struct Outline {
    struct Type {
      std::string name, plural;
      std::int64_t count = 0;
      std::string linked_to;     ///< what its nodes' links count: a type, or "link"
      bool is_document = false;  ///< whether its nodes have texts or dates of their own, as papers do
      bool has_text = false;
      bool is_hub = false;      ///< whether it has few nodes, each with very many links, as venues do
      bool is_outside = false;  ///< whether it holds the works that are cited and have no record
    };

    std::string title;  ///< the name of its folder, or "model"
    std::vector<Type> types;
    std::string main_type;  ///< whose nodes have topics
    bool has_institutions = false;
  };

  /// A node, and all that it is linked to.
  struct Profile {
    /// Its neighbours in one relation, or its partners: those of its own type that share a neighbour with it.
    struct List {
      std::string heading;   ///< such as "Cited by" or "Co-authors"
      std::string relation;  ///< after a ~ if it leads to the node; empty for partners
      std::string type;
      std::int64_t count = 0;              ///< of the whole list
      std::vector<Hit> nodes{};            ///< those that were asked for, with no score
      std::vector<std::int64_t> shared{};  ///< for each partner, the number of neighbours that it shares
    };
    /// How many of its neighbours are of a year and a topic.
    struct Activity {
      std::optional<int> year;
      std::string topic;
      std::int64_t count = 0;
    };

    Hit node;                        ///< with its abstract
    std::vector<List> lists;         ///< none has a count of zero
    std::vector<Activity> activity;  ///< by year; empty for a node of the main type
  };

  struct [[gnu::visibility("hidden")]] State;

  /// Opens a model folder. Large files are read and checked as they are used, so any later call may throw
  /// InputError for a damaged one.
  explicit Engine(const std::string& folder, const Hardware& hardware = {"cpu"});
  /// Reads and checks the whole folder now, so that nothing which later happens to its files matters.
  static Engine copy_of(const std::string& folder, const Hardware& hardware = {});
  explicit Engine(std::unique_ptr<State> state);
  Engine(Engine&& other) noexcept;
  Engine& operator=(Engine&& other) noexcept;
  ~Engine();

  /// The folder appears whole or not at all. Unless `force`, it refuses to undo what another run has written
  /// there since this model was loaded, and to replace another model whose records would be lost.
  void save(const std::string& folder, bool force = false) const;

  [[nodiscard]] std::int64_t dimensions() const;
  [[nodiscard]] std::vector<std::string> types() const;
  [[nodiscard]] Outline outline() const;
  /// As in TYPE.ids, and so with the alias rows that updates have left.
  [[nodiscard]] const std::vector<std::string>& ids(const std::string& type) const;
  /// A node with no name of its own has its id.
  [[nodiscard]] std::vector<std::string> names(const std::string& type) const;
  /// The model's own memory, with a row for each id.
  [[nodiscard]] const float* vectors(const std::string& type) const;
  /// One of "nodes", "edges", "records", "authorships" and "references". See carl_export --tables.
  [[nodiscard]] Frame table(const std::string& name, Reporter* reporter = nullptr) const;

  /// The columns and ends of the tables that it was trained on, under keys such as data.nodes.film.text.
  [[nodiscard]] std::map<std::string, std::vector<std::string>> table_settings() const;
  /// The node of TYPE:ID, TYPE:NAME or a DOI. This, and every function that takes such a name, throws
  /// UnknownNode.
  [[nodiscard]] Named find(const std::string& node, Reporter* reporter = nullptr) const;
  [[nodiscard]] std::vector<float> vector_of(const std::string& node, Reporter* reporter = nullptr) const;
  /// The node as a hit with its description and abstract, and no score.
  [[nodiscard]] Hit describe(const std::string& node, Reporter* reporter = nullptr) const;
  /// Each list has at most `k` nodes, after its first `skip`. Authors come as in the byline, documents newest
  /// first, partners by how much they share, and others by their links.
  [[nodiscard]] Profile profile(const std::string& node, std::int64_t k = 10, std::int64_t skip = 0,
                                Reporter* reporter = nullptr) const;

  /// These do now what the first search, or the first embedding, would wait for, and check the options that
  /// will come with it. They also check all of the model's files.
  void prepare_to_search(const Dataset& records = {}, const std::string& rank = "",
                         Reporter* reporter = nullptr) const;
  void prepare_to_embed(const Dataset& records = {}, const Inference& inference = {},
                        Reporter* reporter = nullptr) const;

  /// The vector of a new node with this text, under the id "text". The type may be empty, if only one has
  /// text.
  [[nodiscard]] Vectors embed_text(const std::string& text, const std::string& type = "",
                                   const Inference& inference = {}, Reporter* reporter = nullptr) const;
  /// A row for each text. One in which the model knows no word gets zeros, and a warning.
  [[nodiscard]] std::vector<float> embed_texts(const std::vector<std::string>& texts,
                                               const std::string& type = "",
                                               Reporter* reporter = nullptr) const;
  /// For each type of the records, and first for those with text or features.
  [[nodiscard]] std::vector<Vectors> embed(const Records& records, const Inference& inference = {},
                                           Reporter* reporter = nullptr) const;
  /// A copy of the model, with the new nodes and edges too.
  [[nodiscard]] Engine extended(const Records& records, const std::string& method = "peers",
                                Reporter* reporter = nullptr) const;

  /// A copy of the model, with those records replaced and those nodes removed.
  [[nodiscard]] Engine edited(const Edit& edit, Reporter* reporter = nullptr) const;

  /// For what is like all of these nodes.
  [[nodiscard]] Results search_nodes(const std::vector<std::string>& nodes, const Search& search,
                                     Reporter* reporter = nullptr) const;
  /// A text that is a DOI or a person's name gives that node or, for results of another type, stands for it.
  [[nodiscard]] Results search_text(const std::string& text, const Search& search,
                                    Reporter* reporter = nullptr) const;
  /// Calls `visit` with the results of each record in turn.
  void search_records(const Records& records, const Search& search, const std::function<void(Results)>& visit,
                      Reporter* reporter = nullptr) const;
  /// The same for each of many nodes or texts, which is far quicker than a call for each.
  void search_each(const Queries& queries, const Search& search, const std::function<void(Results)>& visit,
                   Reporter* reporter = nullptr) const;
  /// The nearest by cosine, as a vector has no words or edges. Needs search.type.
  [[nodiscard]] Results search_vector(const std::vector<float>& vector, const Search& search,
                                      Reporter* reporter = nullptr) const;
  /// For each pair, its second node as a result for the first.
  [[nodiscard]] Results score_pairs(const std::vector<std::pair<std::string, std::string>>& pairs,
                                    const std::string& rank = "", bool details = true,
                                    Reporter* reporter = nullptr) const;

  /// The records of documents, for a reference manager. The format is "ris" or "bibtex", or "csv" for any
  /// nodes.
  [[nodiscard]] std::string bibliography(const std::vector<std::string>& nodes,
                                         const std::string& format) const;

  [[nodiscard]] TopicReport topics(Reporter* reporter = nullptr) const;
  /// The table members.csv, with a row for each node of the main type.
  [[nodiscard]] Frame topic_members(Reporter* reporter = nullptr) const;
  [[nodiscard]] ReviewAssignment assign(const Conference& conference, Reporter* reporter = nullptr) const;
  [[nodiscard]] MapPage map(const MapOptions& options = {}, Reporter* reporter = nullptr) const;
  /// Writes every file or none.
  void write(const Exports& exports, Reporter* reporter = nullptr) const;
  /// Refuses a model that has seen the test.
  [[nodiscard]] ScoreSheet evaluate(const EdgeTest& test, Reporter* reporter = nullptr) const;
  [[nodiscard]] ScoreSheet evaluate(const LabelTest& test, Reporter* reporter = nullptr) const;
  [[nodiscard]] ScoreSheet evaluate(const EdgeFileTest& test, Reporter* reporter = nullptr) const;

 private:
  friend class Trainer;

  std::unique_ptr<State> state_;
};

/// The ids or names of a file that has one on each line, as for Search::among.
std::vector<std::string> read_candidates(const std::string& path);

// These two give each node as TYPE:ID.

struct Seeds {
  std::vector<std::string> like, unlike;
};
/// One TYPE:ID or TYPE:NAME a line, after a minus sign for a node that results are to be unlike.
Seeds read_seeds(const std::string& path, const Engine& engine, Reporter& reporter);
/// A table whose first two columns hold TYPE:ID or TYPE:NAME or, under a header of two types, ids or names.
std::vector<std::pair<std::string, std::string>> read_pairs(const std::string& path, const Engine& engine,
                                                            Reporter& reporter);

/// For a process that a signal is about to end: removes the files that its calls have half written.
void remove_unfinished_files();

/// carl_infer --extend. It holds the lock of `to` from before it loads `from`, so two runs on one model lose
/// neither's nodes.
void extend_folder(const std::string& from, const std::string& to, const Engine::Records& records,
                   const Inference& inference, bool force, const Hardware& hardware = {},
                   Reporter* reporter = nullptr);

/// carl_edit, in the same way.
void edit_folder(const std::string& from, const std::string& to, const Engine::Edit& edit, bool force,
                 const Hardware& hardware = {}, Reporter* reporter = nullptr);

struct Training {
  Dataset data;
  std::string preset{};
  std::string encoder{};
  /// A model folder, beside which checkpoints are kept. With none here or in the config, nothing is written.
  std::string out{};
  bool resume = false;
  bool force = false;
  std::optional<double> checkpoint_every{};  ///< seconds
  /// A model to go on from, as a folder or as one that outlives the Trainer. `data` then has the new records.
  std::string from{};
  const Engine* from_engine = nullptr;
  /// Under a launcher such as mpirun, whether the processes train together. Each makes a Trainer.
  /// That works once in a process, which must not use MPI itself.
  bool together = false;
};

/// One run of training, which another thread can stop.
class Trainer {
 public:
  /// Checks the settings and the model's folder. Bytes in memory and the reporter must outlive this.
  explicit Trainer(const Training& training, const Hardware& hardware = {}, Reporter* reporter = nullptr);
  Trainer(const Trainer&) = delete;
  Trainer& operator=(const Trainer&) = delete;
  ~Trainer();

  /// Whether this is a rank other than the first. It then calls `work` in place of `run`.
  [[nodiscard]] bool is_worker() const;
  /// Works for the first rank, until that rank's Trainer is destroyed.
  void work();

  /// The model's folder, or an empty string.
  [[nodiscard]] std::string out() const;
  /// Reads the data, and reports its summary and the memory that training will need.
  void dry_run();
  /// Call it once. If Reporter::poll stops it, a checkpoint is saved first.
  Engine run();

  /// For any thread. True if the run will write no more, so that the process may end at once. Otherwise `run`
  /// will soon save a checkpoint and throw Stopped, or finish.
  bool request_stop();
  /// After such a stop: releases the folder, and says what was saved.
  std::string give_up();

 private:
  struct [[gnu::visibility("hidden")]] State;
  std::unique_ptr<State> state_;
};

/// The Markdown tables of all config keys and presets.
std::string list_keys();

/// Folders of TYPE.npy and TYPE.ids, or models. The last two may be empty.
struct ScoredFolders {
  std::string vectors, new_nodes{}, new_authors{};
};

/// Training and scoring several models, in `out`. What is finished there is not done again.
struct Experiment {
  std::string out;
  std::vector<std::string> methods{};  ///< to compare, if no key is varied
  std::vector<std::string> vary{};     ///< KEY=VALUE,VALUE...
  std::string preset{};                ///< that is varied
  std::int64_t seeds = 3;
};

/// What Experiment::methods may name.
std::vector<std::string> method_names();

// The verbs of carl_eval.
ScoreSheet evaluate_folders(const ScoredFolders& folders, const EdgeTest& test, const Hardware& hardware = {},
                            Reporter* reporter = nullptr);
ScoreSheet evaluate_folders(const std::vector<std::string>& folders, const LabelTest& test,
                            const Hardware& hardware = {}, Reporter* reporter = nullptr);
void write_split(const EdgeTest& test, const std::string& out, const Hardware& hardware = {},
                 Reporter* reporter = nullptr);
/// Also writes compare.json and compare.html, or sweep.json and sweep.html.
ScoreSheet run_experiment(const Experiment& experiment, const EdgeTest& test, const Hardware& hardware = {},
                          Reporter* reporter = nullptr);

/// See carl_synth. A count that is not given follows from the preset.
struct Synthesis {
  std::string preset = "demo";
  std::optional<std::int64_t> papers{}, authors{}, venues{};
  std::int64_t seed = 0;
};
/// Calls `visit` with each paper of a synthetic bibliography, as one line of JSON.
void synthetic_papers(const Synthesis& synthesis, const std::function<void(const std::string&)>& visit);

}  // namespace carl
#pragma GCC visibility pop
