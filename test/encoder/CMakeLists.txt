carl_add_tests(encoder words_test.cpp)
