# The fit library's own tests, which need neither Qt nor LibTorch.
find_package(GTest REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(fit_test ${sources})
set_target_properties(fit_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(fit_test PRIVATE vitrine_fit GTest::gtest_main)
target_precompile_headers(fit_test PRIVATE <gtest/gtest.h> <random> <fmt/ranges.h>)
add_test(NAME fit_test COMMAND fit_test)
set_tests_properties(fit_test PROPERTIES TIMEOUT 600)
