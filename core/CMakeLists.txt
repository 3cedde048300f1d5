# Core is three libraries. A folder includes only those before it, which layers_test enforces.
set(fit_folders base simd numeric formula features kan table_kan curves search exports)
set(io_folders storage settings sources rows table_reading table_data)
set(studio_folders
    nn run kan_model attention classifier table_models formula_model diffusion alignment catalogue
    bench)

# The tests link some of these too.
set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(Eigen3 3.4 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy 1.2 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

function(add_core_library name)
    list(TRANSFORM ${name}_folders APPEND /*.cpp OUTPUT_VARIABLE patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    add_library(vitrine_${name} STATIC ${sources})
    target_link_libraries(vitrine_${name} PRIVATE vitrine_simd)
    # A kernel includes itself once for each SIMD target.
    list(FILTER sources INCLUDE REGEX "_kernel\\.cpp$")
    set_source_files_properties(${sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endfunction()

add_library(vitrine_simd INTERFACE)
target_link_libraries(vitrine_simd INTERFACE hwy::hwy)
# AVX-512, AVX2 and the baseline cover every x86-64 CPU; the targets between add only build time.
target_compile_definitions(vitrine_simd INTERFACE
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2)")

add_core_library(fit)
target_include_directories(vitrine_fit PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(vitrine_fit PUBLIC fmt::fmt PRIVATE Boost::headers Eigen3::Eigen OpenMP::OpenMP_CXX)
target_precompile_headers(vitrine_fit PRIVATE <algorithm> <functional> <map> <random> <fmt/ranges.h>)

# conda-forge's libraries need the newer C++ runtime that is installed beside them.
cmake_path(SET runtime NORMALIZE ${fmt_DIR}/../../libstdc++.so.6)
if(EXISTS ${runtime})
    target_link_libraries(vitrine_fit PUBLIC ${runtime})
endif()

if(VITRINE_PARTS STREQUAL fit)
    return()
endif()

find_package(nlohmann_json 3.11 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(pugixml REQUIRED)
foreach(name csv olecf zip)
    find_library(${name}_library ${name} REQUIRED)
    list(APPEND table_libraries ${${name}_library})
endforeach()
add_core_library(io)
target_link_libraries(vitrine_io
    PUBLIC vitrine_fit nlohmann_json::nlohmann_json
    PRIVATE Eigen3::Eigen ZLIB::ZLIB ICU::uc pugixml::pugixml ${table_libraries})
target_precompile_headers(vitrine_io PRIVATE
    <algorithm> <filesystem> <fstream> <functional> <random> <fmt/ranges.h> <nlohmann/json.hpp>)

find_package(Torch REQUIRED)
add_library(vitrine_torch INTERFACE)
target_link_libraries(vitrine_torch INTERFACE ${TORCH_LIBRARIES} OpenMP::OpenMP_CXX)
add_core_library(studio)
target_link_libraries(vitrine_studio PUBLIC vitrine_io PRIVATE vitrine_torch)
target_precompile_headers(vitrine_studio PRIVATE
    <ATen/ATen.h> <torch/csrc/autograd/custom_function.h> <fmt/ranges.h> <nlohmann/json.hpp>)
