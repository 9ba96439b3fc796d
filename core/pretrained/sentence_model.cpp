#include "core/pretrained/sentence_model.h"

#include <fmt/format.h>

#include <array>

#include "core/pretrained/safetensors.h"
#include "core/pretrained/tokeniser_file.h"
#include "kernels/error.h"

namespace carl {
namespace {

/// What a family of models calls its settings and its weights.
struct Architecture {
  std::string_view type;
  const char *dim, *hidden, *heads, *layers, *activation;
  const char* layer;
  std::array<const char*, 3> projections;
  const char *attention_out, *after_attention, *widen, *narrow, *after_network;
};

constexpr auto kArchitectures =
    std::to_array<Architecture>({{"bert",
                                  "hidden_size",
                                  "intermediate_size",
                                  "num_attention_heads",
                                  "num_hidden_layers",
                                  "hidden_act",
                                  "encoder.layer",
                                  {"attention.self.query", "attention.self.key", "attention.self.value"},
                                  "attention.output.dense",
                                  "attention.output.LayerNorm",
                                  "intermediate.dense",
                                  "output.dense",
                                  "output.LayerNorm"},
                                 {"distilbert",
                                  "dim",
                                  "hidden_dim",
                                  "n_heads",
                                  "n_layers",
                                  "activation",
                                  "transformer.layer",
                                  {"attention.q_lin", "attention.k_lin", "attention.v_lin"},
                                  "attention.out_lin",
                                  "sa_layer_norm",
                                  "ffn.lin1",
                                  "ffn.lin2",
                                  "output_layer_norm"}});

/// In the order of Pooling: the keys, after pooling_mode_, and the names that later files use.
constexpr auto kPoolingNames =
    std::to_array<std::array<const char*, 2>>({{"cls_token", "cls"},
                                               {"max_tokens", "max"},
                                               {"mean_tokens", "mean"},
                                               {"mean_sqrt_len_tokens", "mean_sqrt_len_tokens"},
                                               {"weightedmean_tokens", "weightedmean"},
                                               {"lasttoken", "lasttoken"}});

class ModelReader {
 public:
  explicit ModelReader(const FileSource& files) : files_(files), config_(json_file(files, "config.json")) {
    if (config_.empty()) throw InputError("it has no config.json");
    const std::string type = config_.value("model_type", "unnamed");
    names_ = std::ranges::find(kArchitectures, type, &Architecture::type);
    if (names_ == kArchitectures.end())
      throw InputError(
          fmt::format("its architecture is {:.60}, and CARL runs bert and distilbert, such as "
                      "sentence-transformers/all-MiniLM-L6-v2",
                      type));
  }

  SentenceModel read() && {
    read_shape();
    read_modules();
    read_tokeniser();
    const std::string* const bytes = files_(kWeightsFile);
    if (bytes == nullptr)
      throw InputError(fmt::format("it has no {}, and CARL reads weights from no other file", kWeightsFile));
    const Safetensors weights(kWeightsFile, *bytes);
    // A model that was saved with a head has its encoder's weights under its type.
    const std::string prefix =
        weights.has("embeddings.word_embeddings.weight") ? "" : std::string(names_->type) + '.';
    read_embeddings(weights, prefix + "embeddings.");
    model_.layers = {size(names_->layers), model_.shape.weights(), {}};
    for (Index layer = 0; layer < model_.layers.rows; ++layer)
      read_layer(weights, fmt::format("{}{}.{}.", prefix, names_->layer, layer));
    return std::move(model_);
  }

 private:
  [[nodiscard]] Index size(const char* key) const {
    constexpr Index kLargest = 1 << 24;
    const Index value = config_.value(key, Index{0});
    if (value < 1 || value > kLargest) throw InputError(fmt::format("config.json has no usable {}", key));
    return value;
  }

  void read_shape() {
    for (const auto& [key, wanted] :
         {std::pair(names_->activation, "gelu"), {"position_embedding_type", "absolute"}}) {
      if (const std::string value = config_.value(key, wanted); value != wanted)
        throw InputError(fmt::format("its {} is {:.60}, and CARL runs only {}", key, value, wanted));
    }
    if (config_.value("is_decoder", false)) throw InputError("it is a decoder, and CARL runs encoders");
    const TransformerShape& shape =
        model_.shape = {size(names_->dim), size(names_->hidden), size(names_->heads),
                        config_.value("layer_norm_eps", 1e-12F)};
    if (shape.dim % shape.heads != 0 || shape.dim / shape.heads > TransformerShape::kWidestHead) {
      throw InputError(fmt::format("it cuts {} values into {} heads, and CARL runs equal heads of at most {}",
                                   shape.dim, shape.heads, TransformerShape::kWidestHead));
    }
  }

  void read_pooling(const std::string& folder) {
    if (folder.empty() || folder.find_first_of("./ ") != std::string::npos)
      throw InputError("modules.json gives its pooling no plain folder");
    const nlohmann::json settings = json_file(files_, folder + "/config.json");
    for (int pooling = 0; const auto& [key, name] : kPoolingNames) {
      if (settings.value(std::string("pooling_mode_") + key, false) ||
          settings.value("pooling_mode", "") == name)
        model_.poolings.push_back(static_cast<Pooling>(pooling));
      ++pooling;
    }
    if (model_.poolings.empty())
      throw InputError(folder + "/config.json is missing, or names no pooling that CARL knows");
    if (!model_.prompt.empty() && !settings.value("include_prompt", true))
      throw InputError("it leaves its prompt out of the pooling, which CARL cannot do");
  }

  void read_modules() {
    const nlohmann::json settings = json_file(files_, "config_sentence_transformers.json");
    if (const auto prompt = settings.value("default_prompt_name", nlohmann::json()); prompt.is_string())
      model_.prompt = settings.at("prompts").at(prompt.get<std::string>());
    for (const nlohmann::json& module : json_file(files_, "modules.json")) {
      const std::string type = module.at("type");
      if (type.ends_with(".Pooling")) {
        read_pooling(module.at("path"));
      } else if (!type.ends_with(".Transformer") && !type.ends_with(".Normalize")) {
        throw InputError(
            fmt::format("it has the module {:.80}, and CARL runs Transformer, Pooling and Normalize", type));
      }
    }
    // Only the copy in a model of format 5 can name none.
    if (model_.poolings.empty()) model_.poolings = {Pooling::mean};
  }

  void read_tokeniser() {
    Subwords& subwords = model_.subwords = read_subwords(files_);
    const nlohmann::json settings = json_file(files_, "sentence_bert_config.json");
    if (const auto limit = settings.value("max_seq_length", nlohmann::json()); !limit.is_null())
      subwords.most_tokens = limit;
    subwords.most_tokens = std::min(subwords.most_tokens, size("max_position_embeddings"));
    subwords.cleaning.lowers_case |= settings.value("do_lower_case", false);
    if (subwords.most_tokens <= std::ssize(subwords.opening) + std::ssize(subwords.closing))
      throw InputError("its limit on tokens leaves no room for a text");

    const auto check = [count = size("vocab_size")](Subwords::Token token) {
      if (token < 0 || token >= count)
        throw InputError("its tokeniser has more tokens than config.json says");
    };
    check(subwords.unknown);
    for (const auto& [piece, token] : subwords.pieces) check(token);
    for (const auto& [text, token] : subwords.literals) check(token);
    std::ranges::for_each(subwords.opening, check);
    std::ranges::for_each(subwords.closing, check);
  }

  void read_norm(const Safetensors& weights, const std::string& name, std::vector<float>& scale,
                 std::vector<float>& shift) const {
    const bool greek = weights.has(name + ".gamma");
    weights.append(name + (greek ? ".gamma" : ".weight"), {model_.shape.dim}, scale);
    weights.append(name + (greek ? ".beta" : ".bias"), {model_.shape.dim}, shift);
  }

  void read_embeddings(const Safetensors& weights, const std::string& prefix) {
    const auto table = [&](const char* name, const char* rows) {
      HostMatrix matrix{size(rows), model_.shape.dim, {}};
      weights.append(prefix + name + "_embeddings.weight", {matrix.rows, matrix.cols}, matrix.values);
      return matrix;
    };
    model_.tokens = table("word", "vocab_size");
    model_.positions = table("position", "max_position_embeddings");
    read_norm(weights, prefix + "LayerNorm", model_.scale, model_.shift);
    if (names_->type != "bert") return;
    // Every token is of the first segment, so that segment's row can go with the positions.
    const HostMatrix segments = table("token_type", "type_vocab_size");
    for (Index i = 0; float& value : model_.positions.values) value += segments.values[i++ % segments.cols];
  }

  void read_layer(const Safetensors& weights, const std::string& prefix) {
    const Index dim = model_.shape.dim;
    std::vector<float>& values = model_.layers.values;
    const auto affine = [&](std::span<const char* const> parts, Index out, Index in) {
      for (const char* part : parts) weights.append(prefix + part + ".weight", {out, in}, values);
      for (const char* part : parts) weights.append(prefix + part + ".bias", {out}, values);
    };
    affine(names_->projections, dim, dim);
    affine({&names_->attention_out, 1}, dim, dim);
    read_norm(weights, prefix + names_->after_attention, values, values);
    affine({&names_->widen, 1}, model_.shape.hidden, dim);
    affine({&names_->narrow, 1}, dim, model_.shape.hidden);
    read_norm(weights, prefix + names_->after_network, values, values);
  }

  const FileSource& files_;
  nlohmann::json config_;
  const Architecture* names_;
  SentenceModel model_;
};

}  // namespace

std::vector<std::string_view> pooling_names() {
  std::vector<std::string_view> names;
  names.reserve(kPoolingNames.size());
  for (const auto& [key, name] : kPoolingNames) names.emplace_back(name);
  return names;
}

std::string_view pooling_name(Pooling pooling) {
  return kPoolingNames[static_cast<int>(pooling)][1];
}

SentenceModel read_sentence_model(const FileSource& files, const std::string& name) {
  try {
    return ModelReader(files).read();
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot use the encoder {}: {}", name, error.what()));
  } catch (const nlohmann::json::exception& error) {
    throw InputError(
        fmt::format("cannot use the encoder {}: one of its files is damaged ({:.200})", name, error.what()));
  }
}

SentenceModel read_sentence_model(const EncoderFiles& files, const std::string& name) {
  const auto source = [&](const std::string& file) {
    return files.contains(file) ? &files.at(file) : nullptr;
  };
  return read_sentence_model(source, name);
}

}  // namespace carl
