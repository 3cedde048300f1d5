set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_AUTOMOC ON)
# With the compiler's macros defined, moc reads C++20 library headers that it cannot parse.
set(CMAKE_AUTOMOC_COMPILER_PREDEFINES OFF)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp support/*.h)
list(FILTER support_sources EXCLUDE REGEX "/tensor_")
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC vitrine_app Qt6::Test PRIVATE ZLIB::ZLIB)
target_compile_definitions(test_support PUBLIC
    VITRINE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" VITRINE_PROGRAM="$<TARGET_FILE:vitrine>")
add_dependencies(test_support vitrine)

target_precompile_headers(test_support PRIVATE
    <QTest> <QtWidgets> <fstream> <random> <fmt/ranges.h> <nlohmann/json.hpp>)

# For the suites that handle tensors themselves. LibTorch's headers must come before Qt's.
add_library(tensor_tests STATIC support/tensor_checks.cpp)
target_link_libraries(tensor_tests PUBLIC test_support vitrine_torch vitrine_simd)
target_precompile_headers(tensor_tests PRIVATE <ATen/ATen.h> <QTest> <nlohmann/json.hpp>)

file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} 
    app/*_test.cpp core/*_test.cpp widgets/*_test.cpp)
foreach(source ${suites})
    cmake_path(GET source STEM name)
    file(STRINGS ${source} uses_tensors REGEX "support/tensor_checks.h")
    set(group test_support)
    if(uses_tensors)
        set(group tensor_tests)
    endif()
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${group})
    target_precompile_headers(${name} REUSE_FROM ${group})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endforeach()
set_tests_properties(outside_data_test PROPERTIES SKIP_RETURN_CODE 77)

file(GLOB scripts CONFIGURE_DEPENDS scripts/*_test.py)
foreach(script ${scripts})
    cmake_path(GET script STEM name)
    add_test(NAME ${name} COMMAND python3 -B -m unittest ${name}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/scripts)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT VITRINE=$<TARGET_FILE:vitrine> TIMEOUT 600)
endforeach()
