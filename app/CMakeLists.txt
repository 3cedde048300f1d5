find_package(CLI11 2.1 REQUIRED)
foreach(name cgif exiv2 imagequant)
    find_library(${name}_library ${name} REQUIRED)
    list(APPEND image_libraries ${${name}_library})
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(vitrine_app STATIC ${sources})
set_target_properties(vitrine_app PROPERTIES AUTOMOC ON AUTOGEN_TARGET_DEPENDS "${sources}")
target_link_libraries(vitrine_app
    PUBLIC vitrine_widgets Qt6::Network
    PRIVATE CLI11::CLI11 ${image_libraries})
target_compile_definitions(vitrine_app PRIVATE VITRINE_VERSION="${PROJECT_VERSION}")
target_precompile_headers(vitrine_app PRIVATE
    <QtWidgets> <fstream> <random> <thread> <fmt/ranges.h> <nlohmann/json.hpp>)

file(GLOB models CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/models/*.vitrine)
qt_add_resources(vitrine_app models PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${models}
    OPTIONS --no-compress)

add_executable(vitrine main.cpp)
target_link_libraries(vitrine PRIVATE vitrine_app)
