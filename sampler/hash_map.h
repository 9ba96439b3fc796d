// Flat hash maps. Reading and sampling look one up for every token or node, and a map with a node for each
// entry would spend most of that time on cache misses.
#pragma once

#include <tsl/robin_map.h>

#include <string>
#include <string_view>
#include <vector>

namespace carl {

template <class Char>
struct TextHash {
  std::size_t operator()(std::basic_string_view<Char> text) const {
    return std::hash<decltype(text)>{}(text);
  }
};

/// Text is a string or a view of one, and either may be looked up. An insertion moves the entries.
template <class Value, class Text = std::string>
using TextMap = tsl::robin_map<Text, Value, TextHash<typename Text::value_type>, std::equal_to<>,
                               std::allocator<std::pair<Text, Value>>, /*StoreHash=*/true>;

/// The first place of each of the texts, which must outlive the map.
template <class Place>
TextMap<Place, std::string_view> places_of(const std::vector<std::string>& texts) {
  TextMap<Place, std::string_view> places;
  places.max_load_factor(0.8F);
  places.reserve(texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) places.try_emplace(texts[i], static_cast<Place>(i));
  return places;
}

/// The key's value, or `absent`.
template <class Map, class Key>
typename Map::mapped_type value_or(const Map& map, const Key& key, const typename Map::mapped_type& absent) {
  const auto found = map.find(key);
  return found == map.end() ? absent : found->second;
}

}  // namespace carl
