carl_sources(carl_core bad_records.cpp input_file.cpp json.cpp npy.cpp numbers.cpp other_formats.cpp output_file.cpp
  plain_words.cpp strings.cpp table.cpp text_file.cpp times.cpp whole_file.cpp word_vectors.cpp
  workbook.cpp)
