carl_sources(carl_core aliases.cpp aminer_text.cpp bibliography.cpp catalogue.cpp directory.cpp fields.cpp
  filter.cpp formats.cpp json_papers.cpp json_text.cpp lists.cpp matching.cpp paper_json.cpp paper_table.cpp plain_rows.cpp
  scopus.cpp web_of_science.cpp works.cpp)
