// A run's key tells whether two runs would give the same model. Checkpoints and models store it, and
// carl_eval reuses work by it.
#pragma once

#include <map>

#include "core/store/checksums.h"
#include "core/train/training_data.h"

namespace carl {

/// Values by name. The names are part of the stored formats.
using RunKey = std::map<std::string, std::string>;

inline constexpr const char* kDeviceEntry = "the device";
inline constexpr const char* kFurtherSteps = "the number of further steps";
inline constexpr const char* kExactNames = "data.exact_names";

/// The kind of back end, the settings that are not at their base values, and checksums of the data as it was
/// read. It holds no path.
RunKey run_key(const TrainingData& data, const Backend& backend);
/// The name of the checksum of a type's nodes.
std::string nodes_entry(const std::string& type);

/// The part of it that is about nodes and edges.
RunKey network_key(const NodeTypes& types, const std::vector<NodeSet>& nodes,
                   const std::vector<Relation>& relations);

/// The preset, and the settings that differ from it.
RunKey given_settings(Config config);
/// The config, in which the keys that are left to the preset have the values of an earlier run. `given` is
/// that run's given_settings, and there is no result if the config's differ. If they are not known, and so
/// empty, only the keys that are `auto` and those of the finish change.
std::optional<Config> with_stored_settings(const Config& config, const RunKey& stored, const RunKey& given);
/// False if one of its files is a pipe.
bool can_be_read_again(Config config);

/// The paths of the input files, by their checksums. They serve only to say which one changed.
using InputFiles = std::map<std::string, std::string>;
InputFiles input_files(Config config);

/// Either map, as lines of `name: value`.
std::string key_text(const RunKey& key);
RunKey parse_key(const std::string& text);

/// In words, with the files or settings; empty if the runs are the same.
std::string what_changed(RunKey was, RunKey is, const InputFiles& old_files = {},
                         const InputFiles& files = {});

}  // namespace carl
