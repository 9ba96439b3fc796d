// What searches need in a model's folder: the word indexes and the scorers.
#pragma once

#include <filesystem>

#include "core/io/json.h"
#include "core/model/model.h"

namespace carl {

inline constexpr const char* kScorersFile = "ranking.json";

void write_ranking_files(const Model& model, const std::filesystem::path& state);

// These throw InputError for a file that does not fit the network.

/// One for each type. The model's types must be known.
std::vector<TextIndex> read_word_indexes(const std::filesystem::path& state, const Model& model);
/// `edit` may change each scorer's JSON before it is read.
Scorers read_scorers(const std::filesystem::path& state, const Topology& network,
                     const std::function<void(Json&)>& edit = {});

Json json_of(const Scorers& scorers, const Topology& network);
/// Takes those that lead from or to the type out of what json_of has written.
void drop_scorers_of_type(const std::string& type, Json& scorers);
/// Throws a Json::exception or an InputError if the JSON is not as json_of writes it.
Scorers scorers_of(const Json& json, const Topology& network);

}  // namespace carl
