#pragma once

#include "core/formula/notation.h"

#include <QFont>
#include <QPainterPath>

namespace vitrine {

/// Typeset mathematics as outlines. The origin is the left end of its baseline.
struct Typeset {
    QPainterPath ink;
    double width = 0;
    double ascent = 0;
    double descent = 0;

    /// Adds `other` on the right, raised by `lift`.
    void append(const Typeset& other, double lift = 0);
};

QFont mathFont(double pointSize);

/// "name = formula" in lines of at most `width`. It breaks between terms, and within one that is
/// too long for a line, whose further lines are indented.
std::vector<Typeset> typesetEquation(const QString& name, const Notation& formula,
                                     const QStringList& variables, const QFont& font, double width);

} // namespace vitrine
