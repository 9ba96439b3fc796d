// The settings of a run. keys.cpp declares each one: its name, base value, range and help line.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/text_file.h"
#include "core/io/times.h"
#include "sampler/route.h"

namespace carl {

/// What stands for the files of these names.
using MemoryFiles = std::map<std::filesystem::path, HeldFile>;

enum class Objective { se_hsg, hsg_sr, hsg, skip_gram, line };
enum class Loss { triplet, softmax };
enum class TextEncoder { gru, bag, gru_and_bag, none };
enum class WordSource { word2vec, svd };
enum class WalkKind { random, metapath, mixed };
enum class StopRule { loss, holdout, never };
enum class Precision { half, fp32 };
enum class CpuPrecision { automatic, bf16, fp32 };
enum class RankingWeights { none, built_in, fitted };

/// What a mark of a missing value, such as NA, means where a table should have an id.
enum class MissingMarks { unstated, empty, id };

/// Files of nodes, and the names of their columns. An empty name is a column that was not given.
struct NodeTable {
  std::vector<std::filesystem::path> file;
  std::string id;
  std::string name;
  std::vector<std::string> text;
  std::string time;
};

/// Files of edges, the types at their ends, and the names of their columns. With no types, each file tells
/// them.
struct EdgeTable {
  std::vector<std::filesystem::path> file;
  std::string from;
  std::string to;
  std::vector<std::string> columns;  ///< of the two ends
  std::string weight;
  std::string time;
  std::string relation;
};

inline constexpr std::size_t kMaxTypes = 256;
inline constexpr std::size_t kMaxRelations = 1024;

/// The entry of data.edges that takes files with no config, and the type of nodes that nothing names.
inline constexpr const char* kPlainRelation = "link";
inline constexpr const char* kPlainType = "node";

/// An empty optional is written `auto`, or `none` for a time. So is a key that is `undecided`.
struct Config {
  using Path = std::filesystem::path;

  std::string preset;
  Path output;
  /// The keys that validation has yet to choose. Until then, each holds the value that needs the most memory.
  std::set<std::string> undecided;

  struct Data {
    std::vector<Path> papers;
    std::map<std::string, std::string> columns;
    Path aliases;
    bool exact_names{};
    std::string encoding;
    std::map<std::string, NodeTable, NameOrder> nodes;  ///< by type
    std::map<std::string, EdgeTable, NameOrder> edges;  ///< by relation
    DateOrder dates{};
    MissingMarks missing{};
    std::optional<double> since;
    std::optional<double> before;
    Index min_venue_papers{};
    std::vector<std::string> venues;
    bool require_abstract{};
    bool skip_bad{};
    std::map<std::string, Path> features;
    MemoryFiles in_memory;  ///< no key, and no part of a model

    /// One of the data's files, in its encoding.
    [[nodiscard]] TextFile open(const Path& file) const;
  } data;

  struct Model {
    Objective objective{};
    Index dim{};
    Loss loss{};
    double gamma{};
    double temperature{};
    double correction{};
    double free_share{};
    bool warm_start{};
  } model;

  struct Text {
    TextEncoder encoder{};
    Index max_tokens{};
    Index bag_tokens{};
    double word_dropout{};
    std::string pretrained;  ///< a folder, or a hub's name
    std::string pooling;
    std::string prompt;

    [[nodiscard]] bool gru() const {
      return encoder == TextEncoder::gru || encoder == TextEncoder::gru_and_bag;
    }
    [[nodiscard]] bool bag() const {
      return encoder == TextEncoder::bag || encoder == TextEncoder::gru_and_bag;
    }
  } text;

  struct Words {
    WordSource source{};
    Path file;
    Index min_texts{};
    Index max_words{};
    bool whiten{};
    bool train{};
    std::optional<Index> epochs;
    Index window{};
  } words;

  struct Walking {
    WalkKind kind{};
    std::optional<std::vector<MetaPath>> metapaths;
    double metapath_share{};
    std::optional<std::vector<std::string>> hubs;
    Index per_node{};
    Index length{};
    Index window{};
    double distance_power{};
    std::optional<double> half_life;
    double start_power{};
    double p{};
    double q{};
  } walks;

  struct Negatives {
    Index count{};
    double power{};
    Index pool{};
  } negatives;

  struct Train {
    Index seed{};
    std::optional<Index> walks_per_step;
    double learning_rate{};
    double momentum{};
    double word_rate{};
    std::optional<double> encoder_rate;
    StopRule stop{};
    Index patience{};
    Index epochs{};
    double effort{};
    std::optional<Index> max_steps;
    Precision precision{};
    CpuPrecision cpu_precision{};
  } train;

  struct Finish {
    Index rounds{};
    double textless_weight{};
    double text_blend{};
    double free_weight{};
    Index textless_rounds{};
    double centre{};
    double broaden{};
    double hub_pull{};
    double activity{};
    double popularity{};
  } finish;

  struct Ranking {
    RankingWeights weights{};
    Index outside_works{};
  } ranking;

  /// Whether nodes have content at all under this objective.
  [[nodiscard]] bool encodes() const {
    return model.objective == Objective::se_hsg || model.objective == Objective::hsg_sr;
  }
  [[nodiscard]] bool reads_text() const { return encodes() && text.encoder != TextEncoder::none; }
  /// Whether a node with content has an id embedding added to its encoding.
  [[nodiscard]] bool adds_id_embedding() const {
    return model.objective == Objective::se_hsg && model.free_share > 0;
  }
  /// Whether the objective is trained by skip-gram's SGD rather than by Adam.
  [[nodiscard]] bool uses_skip_gram() const {
    return model.objective == Objective::skip_gram || model.objective == Objective::line;
  }
  /// LINE trains each of its two orders in half of the dimensions.
  [[nodiscard]] Index skip_gram_dim() const {
    return model.objective == Objective::line ? model.dim / 2 : model.dim;
  }
};

/// Where a run's settings come from. Later members override earlier ones.
struct ConfigSources {
  std::filesystem::path file;            ///< YAML; may be empty
  std::string preset;                    ///< replaces the file's preset, not its keys; may be empty
  std::vector<std::string> assignments;  ///< key=value
  MemoryFiles in_memory;
};

/// Throws InputError, with the file and line, for an unknown key or a bad value.
Config load_config(const ConfigSources& sources);

/// For more training: the settings of a model, under those of the sources. The data is the sources' alone,
/// and train.max_steps is `auto` unless they ask for a number. Throws InputError if they change what the
/// model fixes.
Config load_config_over(const Config& model, const ConfigSources& sources);

/// The same as load_config for the bytes of a config file, and nothing else.
Config parse_config(std::string_view yaml);

/// Sets a key, which is then no longer undecided. The value is YAML. Throws InputError if it does not fit.
void set_key(Config& config, const std::string& name, const std::string& value);

/// A sentence for each key that differs from its preset's value, and that the other settings leave unused.
std::vector<std::string> ignored_keys(const Config& config);

/// Every key but `output`, as YAML that load_config reads back.
std::string to_yaml(const Config& config);

/// The Markdown tables of all keys and presets.
std::string config_reference();

}  // namespace carl
