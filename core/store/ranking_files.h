// What searches need in a model's folder: the word indexes and the scorers.
#pragma once

#include <filesystem>

#include "core/model/keywords.h"
#include "core/model/model.h"
#include "core/text/json.h"

namespace carl {

inline constexpr const char* kScorersFile = "ranking.json";

/// Jobs that each write files of their own.
std::vector<std::function<void()>> ranking_writers(const Model& model, const std::filesystem::path& state);

// These throw InputError for a file that does not fit the network.

/// One for each type, which are read when they are first used. The model's types must be known.
LazyVector<TextIndex> map_word_indexes(const MappedFiles& files, const Model& model);
/// From the files that the model was mapped from or, with none, from its memory.
Keywords::Postings postings_of(const Model& model, TypeId type, const MappedFiles& files);
/// `edit` may change each scorer's JSON before it is read.
Scorers read_scorers(const std::filesystem::path& state, const Topology& network,
                     const std::function<void(Json&)>& edit = {});

Json json_of(const Scorers& scorers, const Topology& network);
/// Takes those that lead from or to the type out of what json_of has written.
void drop_scorers_of_type(const std::string& type, Json& scorers);
/// Throws a Json::exception or an InputError if the JSON is not as json_of writes it.
Scorers scorers_of(const Json& json, const Topology& network);

}  // namespace carl
