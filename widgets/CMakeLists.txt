file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(vitrine_widgets STATIC ${sources})
set_target_properties(vitrine_widgets PROPERTIES AUTOMOC ON AUTOGEN_TARGET_DEPENDS "${sources}")
target_link_libraries(vitrine_widgets
    PUBLIC vitrine_studio Qt6::Widgets Qt6::Svg
    PRIVATE QCustomPlotQt6::QCustomPlotQt6)
target_precompile_headers(vitrine_widgets PRIVATE <QtWidgets> <random> <fmt/ranges.h>)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(vitrine_widgets icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
