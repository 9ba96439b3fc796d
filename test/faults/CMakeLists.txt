carl_add_tests(faults store_test.cpp)
