carl_sources(carl_core author_list.cpp author_name.cpp cjk.cpp homonyms.cpp list_parts.cpp name_shapes.cpp
  name_within.cpp spelling.cpp)
