#include <cmath>
#include <numeric>
#include <set>
#include <tuple>

#include <sstream>
#include "encoder/encoder_batch.h"
#include "encoder/spectral.h"
#include "encoder/stemmer.h"
#include "test/support/catch.h"
#include "test/support/support.h"
#include "test/support/types.h"

using namespace carl;
using namespace carl::test;
using Words = std::vector<std::string>;

namespace {

Corpus corpus_of(const Words& texts, int threads = 1) {
  CorpusBuilder builder(threads);
  for (const std::string& text : texts) builder.add(text);
  return std::move(builder).finish();
}

Words tokens(const std::string& text) {
  const Corpus corpus = corpus_of({text});
  Words words;
  for (const std::int32_t word : corpus.texts[0]) words.push_back(corpus.words[word]);
  return words;
}

double column_product(const HostMatrix& matrix, Index a, Index b) {
  double sum = 0;
  for (Index row = 0; row < matrix.rows; ++row) sum += matrix.row(row)[a] * matrix.row(row)[b];
  return sum;
}

}  // namespace

TEST_CASE("the tokeniser folds case and width, and splits any script") {
  CHECK(tokens("Large-N $SU(2)$ Gauge, theory!") == Words{"large", "n", "su", "2", "gauge", "theory"});
  CHECK(tokens("Straße ﬁeld ＡＢＣ Cafe\u0301") == Words{"strasse", "field", "abc", "café"});
  CHECK(tokens("Теория струн") == Words{"теория", "струн"});
  CHECK(tokens("我们研究网络") == Words{"我们", "研究", "网络"});
  CHECK(tokens(" \t…—").empty());
  CHECK(tokens("a\xFF z") == Words{"a", "z"});
}

TEST_CASE("every version of ICU finds the same words") {
  const auto found_in = [](std::string_view text) {
    Ragged<char> words;
    find_words(text, words);
    std::string all;
    for (Index i = 0; i < words.size(); ++i) all.append(words[i].begin(), words[i].end()) += '|';
    return all;
  };
  CHECK(found_in("nDCG@10, recall\uFF2020 @ a:b 3:4") == "ndcg@10|recall@20|@|a|b|3|4|");
  CHECK(found_in("\u0600 a\u0600b \U000110BD") == "a\u0600b|");
  // A letter of Unicode 16, and an outlined A that it folds.
  CHECK(found_in("a\U00010D50b \U0001CCD6") == "a|b|");
  CHECK(found_in("机器学习的方法 東京大学の研究 การเรียนรู้ของเครื่อง") ==
        "机器|学习|的|方法|東京|大学|の|研究|การ|เรียน|รู้|ของ|เครื่อง|");
}

TEST_CASE("stems are those of Snowball 2") {
  // Snowball 3 differs on the last three.
  const std::string words =
      "skies news by caresses ties cries gas gaps dog's agreed feed hoping hopping conflated inning saying "
      "happy "
      "relational analogies lovely generously communication formative adoption rate cease controlled cafés "
      "added university biologist";
  std::istringstream stream(words);
  std::string stems;
  for (std::string word; stream >> word;) stems += stem_of(word) + ' ';
  CHECK(stems ==
        "sky news by caress tie cri gas gap dog agre feed hope hop conflat inning say happi relat analog "
        "love generous communic format adopt rate ceas control café ad univers biologist ");
}

TEST_CASE("a corpus is the same for any number of threads") {
  Words texts(9000);
  for (std::size_t i = 0; i < texts.size(); ++i)
    texts[i] = std::to_string(i * i % 1013).append(" and ").append(std::to_string(i / 3));
  const Corpus one = corpus_of(texts);
  const Corpus three = corpus_of(texts, 3);
  CHECK(one.words == three.words);
  CHECK(one.texts.values == three.texts.values);
  CHECK(one.words[one.texts[8999][2]] == "2999");
}

TEST_CASE("the vocabulary keeps widespread words, and bags weigh them by tf-idf") {
  const Corpus corpus = corpus_of({"rare rare rare b a a", "a b", "", "a c"});
  const Vocabulary vocabulary = Vocabulary::of(corpus, 2, 100);
  CHECK(vocabulary.words == Words{"a", "b"});
  CHECK(Vocabulary::of(corpus, 1, 1).words == Words{"a"});
  const TokenLists texts = vocabulary.translate(corpus);
  CHECK(texts.values == std::vector<std::int32_t>{1, 0, 0, 0, 1, 0});
  CHECK(cut(texts, 1).values == std::vector<std::int32_t>{1, 0, 0});

  const Bags bags = make_bags(texts, vocabulary, 100);
  const double a = (1 + std::log(2)) * std::log(4.0 / 3);
  const double b = std::log(4.0 / 2);
  CHECK(bags[0][0].weight == Approx(b / std::hypot(a, b)));
  CHECK(bags[0][1].weight == Approx(a / std::hypot(a, b)));
  CHECK(bags[2].empty());
}

TEST_CASE("an encoder batch sorts its texts, lists each word once, and keeps bags at unit length") {
  const TokenLists texts = two_topics();
  const Content content{texts, make_bags(texts, {Words(20), std::vector<float>(20, 1)}, 3), {}};
  const auto nodes = numbered<NodeId>({3, 69, 0, 40, 7, 8, 9});
  EncoderBatch batch;
  const float dropout = GENERATE(0.0F, 0.8F);
  batch.fill(content, nodes, dropout, {2});
  batch.transpose_bags();
  if (dropout == 0) {
    CHECK(batch.places.host == std::vector<std::int32_t>{1, 3, 6, 5, 4, 0, 2});
    CHECK(batch.longest == 74);
    CHECK(batch.words.host.size() == 20);
  }
  CHECK(batch.tokens.host.size() == Approx(7 + 164 * (1 - dropout)).margin(20 * dropout));
  CHECK((batch.bags.values.host.size() < 14) == (dropout > 0));
  for (Index row = 0; row < batch.size(); ++row) {
    const auto text = texts[nodes[batch.places.host[row]]];
    auto next = text.begin();
    for (int i = batch.offsets.host[row]; i < batch.offsets.host[row + 1]; ++i) {
      next = std::find(next, text.end(), batch.words.host[batch.tokens.host[i]]);
      REQUIRE(next++ != text.end());
    }
    double squares = 0;
    for (int i = batch.bags.offsets.host[row]; i < batch.bags.offsets.host[row + 1]; ++i)
      squares += std::pow(batch.bags.values.host[i], 2);
    CHECK(squares == Approx(1));
  }
}

TEST_CASE("an encoder batch drops words by its key's draws, and lists every use of each word") {
  const auto seed = GENERATE(range(0U, 5U));
  Random random(RandomKey{seed});
  TokenLists texts;
  for (int text = 0; text < 60; ++text) {
    for (std::uint32_t left = random.below(90); left > 0; --left)
      texts.values.push_back(static_cast<std::int32_t>(random.below(3000 >> (text % 9))));
    texts.end_list();
  }
  const Content content{
      cut(texts, 30), make_bags(texts, {Words(3000), std::vector<float>(3000, 1)}, 100), {}};
  std::vector<NodeId> nodes(60);
  std::iota(nodes.begin(), nodes.end(), kFirstNode);
  EncoderBatch batch;
  for (const RandomKey key : {RandomKey{7}, RandomKey{seed}}) {  // the first leaves nothing behind
    batch.fill(content, nodes, 0.3F, key);
    batch.transpose_bags();
    batch.list_uses();
  }
  const std::vector<std::int32_t>& words = batch.words.host;
  CHECK(std::set(words.begin(), words.end()).size() == words.size());

  Random draws(RandomKey{seed});
  TokenLists kept;
  for (const NodeId node : nodes) {
    for (int i = 0; const std::int32_t word : content.sequences[node]) {
      if (i++ == 0 || draws.uniform() >= 0.3F) kept.values.push_back(word);
    }
    kept.end_list();
  }
  std::set<std::tuple<std::int32_t, std::int32_t, float>> by_row;
  for (std::int32_t row = 0; row < batch.size(); ++row) {
    const auto tokens =
        std::span(batch.tokens.host)
            .subspan(batch.offsets.host[row], batch.offsets.host[row + 1] - batch.offsets.host[row]);
    CHECK(std::ranges::equal(tokens, kept[batch.places.host[row]], {},
                             [&](std::int32_t token) { return words[token]; }));
    for (int i = batch.bags.offsets.host[row]; i < batch.bags.offsets.host[row + 1]; ++i)
      by_row.emplace(row, batch.bags.columns.host[i], batch.bags.values.host[i]);
  }

  decltype(by_row) by_word;
  const StagedSparse& transposed = batch.bags_by_word;
  REQUIRE(transposed.offsets.host.size() == words.size() + 1);
  for (std::size_t word = 0; word < words.size(); ++word) {
    for (int i = transposed.offsets.host[word]; i < transposed.offsets.host[word + 1]; ++i)
      by_word.emplace(transposed.columns.host[i], words[word], transposed.values.host[i]);
  }
  CHECK((by_word == by_row));
  REQUIRE(std::ssize(batch.use_offsets.host) == batch.sequence_words + 1);
  CHECK(std::set(batch.uses.host.begin(), batch.uses.host.begin() + batch.use_offsets.host.back()).size() ==
        batch.tokens.host.size());
  for (std::int32_t word = 0; word < batch.sequence_words; ++word) {
    for (int i = batch.use_offsets.host[word]; i < batch.use_offsets.host[word + 1]; ++i)
      REQUIRE(batch.tokens.host[batch.uses.host[i]] == word);
  }
}

TEST_CASE("whitened vectors have unit covariance, in the directions that they span") {
  const auto backend = cpu();
  const Index rows = GENERATE(200, 4);
  HostMatrix vectors = to_host(*backend, random_matrix(*backend, rows, 6, 1, {4}).matrix());
  for (Index row = 0; row < rows; ++row) vectors.row(row)[1] += 3 + 5 * vectors.row(row)[0];
  whiten(*backend, vectors);
  for (Index a = 0; a < 6; ++a) {
    for (Index b = 0; b < 6; ++b)
      CHECK(column_product(vectors, a, b) / rows == Approx(a == b && a < rows - 1 ? 1 : 0).margin(1e-3));
  }
}

TEST_CASE("SVD word vectors are the leading singular vectors") {
  Ragged<WeightedWord> bags;  // a diagonal matrix, whose singular vectors are the axes
  for (std::int32_t word = 0; word < 60; ++word)
    bags.add(std::vector<WeightedWord>{{word, 1.0F / (60 - word)}});
  const HostMatrix vectors = svd_word_vectors(*cpu(), bags, 60, 4, {5});
  for (Index axis = 0; axis < 4; ++axis) {
    CHECK(std::abs(vectors.row(59 - axis)[axis]) == Approx(1).margin(1e-3));
    CHECK(column_product(vectors, axis, axis) == Approx(1).margin(1e-3));
  }
}

TEST_CASE("the quick way with plain words finds what ICU finds") {
  Words pieces{"ab",     "Xy",     "7", "42",     " ",     " ", " ",      "\r\n", "é",    "e\u0301", "\u0301",
               "\u00AD", "\u200D", "ß", "日本語", "слово", "א", "\u00A0", "’",    "\xFF", "ﬁ",       "😀"};
  for (int byte = 0; byte < 128; ++byte) {
    if (std::isalnum(byte) == 0) pieces.emplace_back(1, static_cast<char>(byte));
  }
  Random random(RandomKey{5});
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text;
    for (auto left = random.below(trial % 1000 == 0 ? 9000 : 12); left > 0; --left)
      text += pieces[random.below(random.below(2) == 0 ? 7 : static_cast<std::uint32_t>(pieces.size()))];
    Ragged<char> quick;
    Ragged<char> plain;
    find_words(text, quick);
    find_words_by_icu(text, plain);
    if (quick.offsets != plain.offsets || quick.values != plain.values) FAIL("the words differ in: " << text);
  }
  CHECK(corpus_of({"sixteen_letters_ sixteen_letters_x sixteen_letters sixteen_letters_x"}).texts.values ==
        std::vector<std::int32_t>{0, 1, 2, 1});
}
