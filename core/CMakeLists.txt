# The tests of the kernels link some of these too.
set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON)
find_package(Torch REQUIRED)
find_package(Eigen3 3.4 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy 1.2 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(ZLIB REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(pugixml REQUIRED)
foreach(name csv olecf zip)
    find_library(${name}_library ${name} REQUIRED)
    list(APPEND table_libraries ${${name}_library})
endforeach()

# What every layer may use: core's plain headers.
add_library(vitrine_headers INTERFACE)
target_include_directories(vitrine_headers INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(vitrine_headers INTERFACE fmt::fmt nlohmann_json::nlohmann_json)

# conda-forge's LibTorch needs the newer C++ runtime that is installed beside it.
if(EXISTS ${TORCH_INSTALL_PREFIX}/lib/libstdc++.so.6)
    target_link_libraries(vitrine_headers INTERFACE ${TORCH_INSTALL_PREFIX}/lib/libstdc++.so.6)
endif()

add_library(vitrine_torch INTERFACE)
target_link_libraries(vitrine_torch INTERFACE ${TORCH_LIBRARIES} OpenMP::OpenMP_CXX)

# A source belongs to one of three groups, which compile in different ways.
file(GLOB_RECURSE plain_sources CONFIGURE_DEPENDS *.cpp)
set(kernel_sources ${plain_sources})
list(FILTER kernel_sources INCLUDE REGEX "_kernel\\.cpp$")
set(tensor_sources
    alignment/alignment_kinds.cpp
    alignment/alignment_model.cpp
    alignment/alignment_pictures.cpp
    alignment/representation.cpp
    alignment/triplet_similarity.cpp
    alignment/tuned_classifier.cpp
    attention/attention.cpp
    attention/attention_cost.cpp
    attention/block_runner.cpp
    attention/linear_attention.cpp
    attention/spatial_transformer.cpp
    base/compute.cpp
    base/tensor_pool.cpp
    bench/layer_jobs.cpp
    classifier/classifier_kinds.cpp
    classifier/classifier_model.cpp
    classifier/stem.cpp
    diffusion/compact_unet.cpp
    diffusion/denoiser.cpp
    diffusion/diffusion_kinds.cpp
    diffusion/diffusion_model.cpp
    diffusion/reference_unet.cpp
    diffusion/reverse_process.cpp
    diffusion/sampler.cpp
    diffusion/unet_attention.cpp
    kan/kan_head.cpp
    kan/spline_layer.cpp
    nn/batch_norm.cpp
    nn/cross_entropy.cpp
    nn/head.cpp
    nn/image_layers.cpp
    nn/linear.cpp
    nn/optimiser.cpp
    nn/tensor.cpp
    nn/weights.cpp
    storage/torch_file.cpp
    tabular/table_kan.cpp
    tabular/table_kinds.cpp
    tabular/table_model.cpp
)
list(TRANSFORM tensor_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
list(REMOVE_ITEM plain_sources ${kernel_sources} ${tensor_sources})

add_library(vitrine_kernels OBJECT ${kernel_sources})
target_link_libraries(vitrine_kernels PRIVATE vitrine_headers hwy::hwy)
# AVX-512, AVX2 and the baseline cover every x86-64 CPU; the targets between add only build time.
target_compile_definitions(vitrine_kernels PUBLIC
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2)")

add_library(vitrine_tensors OBJECT ${tensor_sources})
target_link_libraries(vitrine_tensors PRIVATE vitrine_headers vitrine_torch)
target_precompile_headers(vitrine_tensors PRIVATE
    <ATen/ATen.h> <torch/csrc/autograd/custom_function.h> <fmt/ranges.h> <nlohmann/json.hpp>)

add_library(vitrine_core STATIC ${plain_sources}
    $<TARGET_OBJECTS:vitrine_kernels> $<TARGET_OBJECTS:vitrine_tensors>)
target_link_libraries(vitrine_core
    PUBLIC vitrine_headers
    PRIVATE $<LINK_ONLY:vitrine_torch> Eigen3::Eigen hwy::hwy ZLIB::ZLIB
            ICU::uc pugixml::pugixml ${table_libraries})
target_precompile_headers(vitrine_core PRIVATE
    <algorithm> <filesystem> <fstream> <functional> <random> <fmt/ranges.h> <nlohmann/json.hpp>)
