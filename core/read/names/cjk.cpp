#include "core/read/names/cjk.h"

#include <unicode/uscript.h>

#include <algorithm>

#include "core/read/formats/lists.h"
#include "core/text/characters.h"
#include "core/text/strings.h"

namespace carl {
namespace {

constexpr std::size_t kCharacterBytes = 3;

/// The commonest in China, in simplified and then traditional characters, and in Korea.
constexpr std::string_view kSurnames =
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚"
    "沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔向常汤康"
    "施文洪张劉陳楊黃趙吳孫馬羅鄭謝許韓鄧馮蕭蔣葉蘇呂盧鍾譚陸賴張"
    "김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남심노하곽성차주우구민진지엄채원천방공현함변염"
    "여추도소석선설마길";

bool is_written_in(std::string_view text, std::initializer_list<UScriptCode> scripts) {
  bool all = !text.empty();
  for_each_character(text, [&](UChar32 character, std::string_view) {
    const auto has_it = [&](UScriptCode script) { return uscript_hasScript(character, script) != 0; };
    all &= u_isUWhiteSpace(character) != 0 || std::ranges::any_of(scripts, has_it);
  });
  return all;
}

bool has_no_kana(std::string_view text) {
  return is_written_in(text, {USCRIPT_HAN, USCRIPT_HANGUL});
}

bool has_space(std::string_view text) {
  return has_any(text, u_isUWhiteSpace);
}

/// Of two to four characters, the first of which is a common surname.
bool is_usual_whole_name(std::string_view text) {
  const std::size_t characters = text.size() / kCharacterBytes;
  return characters >= 2 && characters <= 4 && has_no_kana(text) &&
         kSurnames.find(text.substr(0, kCharacterBytes)) != std::string_view::npos;
}

}  // namespace

bool is_cjk(std::string_view name) {
  return !is_ascii(name) &&
         is_written_in(name, {USCRIPT_HAN, USCRIPT_HANGUL, USCRIPT_HIRAGANA, USCRIPT_KATAKANA});
}

bool is_cjk_surname(std::string_view text) {
  return text.size() == kCharacterBytes && has_no_kana(text);
}

bool are_two_cjk_names(std::string_view first, std::string_view second) {
  if (is_cjk_surname(first) || is_cjk_surname(second)) return false;
  if (has_space(first) || has_space(second)) return true;
  if (is_usual_whole_name(first) && is_usual_whole_name(second)) return true;
  // Few surnames and few given names have three characters.
  return has_no_kana(first) && std::min(first.size(), second.size()) >= 3 * kCharacterBytes;
}

std::vector<std::string> spaced_cjk_names(const std::string& text) {
  if (!is_cjk(text)) return {text};
  std::vector<std::string> names = split(replaced(text, "\u3000", " "), " ");
  std::erase(names, "");
  // Two words of two characters are more often one Japanese name.
  const auto is_long = [](const std::string& name) { return name.size() >= 3 * kCharacterBytes; };
  const bool is_list = names.size() > 2 || (names.size() == 2 && is_long(names[0]));
  return is_list && std::ranges::all_of(names, is_usual_whole_name) ? names : std::vector{text};
}

}  // namespace carl
