#include "core/pretrained/tokeniser_file.h"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <nlohmann/json.hpp>

#include "core/io/text_file.h"

namespace carl {
namespace {

using Settings = nlohmann::json;

[[noreturn]] void refuse_step(std::string_view what, const std::string& type) {
  throw InputError(
      fmt::format("its tokeniser has the {} '{:.60}', and CARL runs WordPiece and Unigram tokenisers as BERT "
                  "models use them",
                  what, type));
}

/// The steps of one stage of tokenizer.json, which may be none, one or a sequence.
std::vector<Settings> steps_of(const Settings& stage, const char* list) {
  if (stage.is_null()) return {};
  return stage.at("type") == "Sequence" ? stage.at(list).get<std::vector<Settings>>()
                                        : std::vector<Settings>(1, stage);
}

std::string from_base64(const std::string& text) {
  std::string bytes(text.size(), '\0');
  const int size =
      EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size()));
  if (size < 0) throw InputError("tokenizer.json is damaged: its character map is not base64");
  bytes.resize(size);
  return bytes;
}

/// Where tokenizer_config.json and the step disagree, the first holds.
void clean_as_bert(const Settings& step, const Settings& config, SubwordCleaning& cleaning) {
  const auto flag = [&](const char* in_config, const char* in_step, bool otherwise) {
    const Settings value = config.value(in_config, step.value(in_step, Settings()));
    return value.is_null() ? otherwise : value.get<bool>();
  };
  cleaning.drops_controls = step.value("clean_text", true);
  cleaning.parts_ideographs = flag("tokenize_chinese_chars", "handle_chinese_chars", true);
  cleaning.lowers_case = flag("do_lower_case", "lowercase", true);
  cleaning.strips_accents = flag("strip_accents", "strip_accents", cleaning.lowers_case);
}

void read_cleaning(const Settings& file, const Settings& config, Subwords& subwords) {
  for (const Settings& step : steps_of(file.at("normalizer"), "normalizers")) {
    const auto type = step.at("type").get<std::string>();
    const bool of_spaces =
        type == "Strip" || (type == "Replace" && step.at("pattern").value("Regex", "") == " {2,}");
    if (type == "BertNormalizer") {
      clean_as_bert(step, config, subwords.cleaning);
    } else if (type == "Precompiled") {
      subwords.cleaning.character_map = from_base64(step.at("precompiled_charsmap"));
    } else if (!of_spaces) {
      refuse_step("normaliser", type);
    }
  }
  for (const Settings& step : steps_of(file.at("pre_tokenizer"), "pretokenizers")) {
    const auto type = step.at("type").get<std::string>();
    if (type == "BertPreTokenizer") {
      subwords.cleaning.parts_punctuation = true;
    } else if (type == "Metaspace" && !subwords.scores.empty()) {
      subwords.mark = step.at("replacement");
    } else if (type != "WhitespaceSplit") {
      refuse_step("pre-tokeniser", type);
    }
  }
}

Subwords::Token token_of(const Subwords& subwords, const std::string& piece) {
  if (!subwords.pieces.contains(piece)) throw InputError(fmt::format("its vocabulary lacks {:.40}", piece));
  return subwords.pieces.at(piece);
}

void read_pieces(const Settings& model, Subwords& subwords) {
  const Settings& pieces = model.at("vocab");
  // Early files name no type.
  const char* const kind_of_pieces = pieces.is_array() ? "Unigram" : "WordPiece";
  const std::string type = model.value("type", model.contains("merges") ? "BPE" : kind_of_pieces);
  if (type == "WordPiece") {
    for (const auto& [piece, token] : pieces.items()) subwords.pieces[piece] = token;
    subwords.unknown = token_of(subwords, model.at("unk_token"));
    subwords.mark = model.at("continuing_subword_prefix");
    subwords.longest_word = model.at("max_input_chars_per_word");
    return;
  }
  if (type != "Unigram") refuse_step("model", type);
  if (model.value("byte_fallback", false)) refuse_step("setting", "byte_fallback");
  for (const Settings& entry : pieces) {
    subwords.pieces[entry.at(0)] = static_cast<Subwords::Token>(subwords.scores.size());
    subwords.scores.push_back(entry.at(1));
  }
  subwords.unknown = model.at("unk_id");
}

void read_frame(const Settings& step, Subwords& subwords) {
  if (step.is_null()) return;
  if (step.at("type") != "TemplateProcessing") {
    if (!step.contains("cls")) refuse_step("post-processor", step.at("type"));
    subwords.opening.push_back(step.at("cls").at(1));
    subwords.closing.push_back(step.at("sep").at(1));
    return;
  }
  std::vector<Subwords::Token>* side = &subwords.opening;
  for (const Settings& part : step.at("single")) {
    if (part.contains("Sequence")) {
      side = &subwords.closing;
      continue;
    }
    const auto name = part.at("SpecialToken").at("id").get<std::string>();
    for (const Settings& token : step.at("special_tokens").at(name).at("ids")) side->push_back(token);
  }
}

/// BERT's first tokeniser, of which a folder holds only the pieces.
Subwords read_piece_list(const std::string& list, const Settings& config) {
  Subwords subwords{.mark = "##", .longest_word = 100};
  TextFile file("vocab.txt", list);
  while (const auto piece = file.next_line())
    subwords.pieces[std::string(*piece)] = static_cast<Subwords::Token>(file.line() - 1);
  clean_as_bert(Settings::object(), config, subwords.cleaning);
  subwords.cleaning.parts_punctuation = true;
  subwords.unknown = token_of(subwords, "[UNK]");
  subwords.opening = {token_of(subwords, "[CLS]")};
  subwords.closing = {token_of(subwords, "[SEP]")};
  for (const std::string literal : {"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"}) {
    if (subwords.pieces.contains(literal))
      subwords.literals.emplace_back(literal, token_of(subwords, literal));
  }
  return subwords;
}

}  // namespace

Subwords read_subwords(const FileSource& files) {
  const Settings config = json_file(files, "tokenizer_config.json");
  Subwords subwords;
  if (const Settings file = json_file(files, "tokenizer.json"); !file.empty()) {
    read_pieces(file.at("model"), subwords);
    read_cleaning(file, config, subwords);
    read_frame(file.at("post_processor"), subwords);
    for (const Settings& added : file.value("added_tokens", Settings::array())) {
      if (const std::string text = added.at("content"); !text.empty())
        subwords.literals.emplace_back(text, added.at("id"));
    }
  } else if (const std::string* const list = files("vocab.txt")) {
    subwords = read_piece_list(*list, config);
  } else {
    throw InputError("it has neither tokenizer.json nor vocab.txt");
  }
  constexpr double kNoLimit = 1e9;  // files write 1e30 for it
  subwords.most_tokens =
      static_cast<Index>(std::clamp(config.value("model_max_length", kNoLimit), 0.0, kNoLimit));
  return subwords;
}

}  // namespace carl
