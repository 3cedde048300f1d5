#include "widgets/formula/typesetter.h"

#include "core/formula/symbols.h"

#include <QFontMetricsF>
#include <QPainterPathStroker>

namespace vitrine {
namespace {

using Kind = Notation::Kind;
using Lines = std::vector<Typeset>;

/// One part of a sum, a product or a list of arguments, and the sign that comes before it.
std::pair<QString, const Notation*> joined(const Notation& whole, std::size_t index)
{
    const auto& part = whole.parts[index];
    if (index == 0) {
        return {"", &part};
    }
    if (whole.kind == Kind::Terms) {
        return part.kind == Kind::Negative ? std::pair(" − ", part.parts.data())
                                           : std::pair(" + ", &part);
    }
    return {whole.kind == Kind::Factors ? "·" : ", ", &part};
}

class Typesetter {
public:
    Typesetter(const QFont& font, const QStringList& variables)
        : m_font(font), m_variables(variables), m_unit(QFontMetricsF(m_font).height())
    {
    }

    Typeset text(const QString& words, bool italic = false) const
    {
        auto font = m_font;
        font.setItalic(italic);
        Typeset result{
            {}, QFontMetricsF(font).horizontalAdvance(words), 0.72 * m_unit, 0.2 * m_unit};
        result.ink.addText(0, 0, font, words);
        return result;
    }

    Typeset symbol(const QString& name) const
    {
        const auto [base, subscript] = symbolFor(name.toStdString());
        const auto letters = QString::fromStdString(inGreek(base));
        auto result = text(letters, letters.size() == 1);
        if (!subscript.empty()) {
            result.append(script().text(QString::fromStdString(inGreek(subscript))),
                          -0.16 * m_unit);
        }
        return result;
    }

    /// Adds to the last line, and goes on in new ones where that would pass `width`. Each is
    /// indented by the `depth` of the sum or product that it continues.
    void flow(const Notation& notation, Lines& lines, double width, int depth) const
    {
        const auto whole = set(notation);
        if (lines.back().width + whole.width > width && notation.kind != Kind::Terms &&
            indent(depth).width + whole.width <= width) {
            lines.push_back(indent(depth));
        }
        const auto& parts = notation.parts;
        if (lines.back().width + whole.width <= width || parts.empty()) {
            lines.back().append(whole);
            return;
        }
        switch (notation.kind) {
        case Kind::Terms:
        case Kind::Factors:
            flowChain(notation, lines, width, depth);
            break;
        case Kind::Negative:
            lines.back().append(text("−"));
            flow(parts[0], lines, width, depth);
            break;
        case Kind::Fraction:
            flowOperand(parts[0], lines, width, depth + 1);
            lines.push_back(indent(depth));
            lines.back().append(text("÷ "));
            flowOperand(parts[1], lines, width, depth + 1);
            break;
        case Kind::Power: {
            const auto exponent = script().set(parts[1]);
            flow(parts[0], lines, width - exponent.width, depth);
            lines.back() = raised(lines.back(), exponent);
            break;
        }
        default:
            lines.back().append(text(
                (notation.kind == Kind::Root ? "√" : QString::fromStdString(notation.text)) + '('));
            flowChain(notation, lines, width - text(")").width,
                      parts.size() == 1 ? depth - 1 : depth);
            lines.back().append(text(")"));
        }
    }

    Typeset set(const Notation& notation) const
    {
        Typeset result;
        switch (notation.kind) {
        case Kind::Number:
            return number(QString::fromStdString(notation.text));
        case Kind::Variable:
            return symbol(m_variables.value(notation.index));
        case Kind::Pi:
            return text("π", true);
        case Kind::Terms:
        case Kind::Factors:
            return chain(notation);
        case Kind::Negative:
            result = text("−");
            result.append(set(notation.parts[0]));
            break;
        case Kind::Fraction:
            return m_inScript ? slashed(notation)
                              : fraction(set(notation.parts[0]), set(notation.parts[1]));
        case Kind::Power:
            return raised(set(notation.parts[0]), script().set(notation.parts[1]));
        case Kind::Root:
            return root(set(notation.parts[0]));
        case Kind::Call:
            result = text(QString::fromStdString(notation.text));
            [[fallthrough]];
        case Kind::Brackets:
            result.append(bracketed(chain(notation)));
            break;
        }
        return result;
    }

private:
    Typeset chain(const Notation& notation) const
    {
        Typeset result;
        for (std::size_t i = 0; i < notation.parts.size(); ++i) {
            const auto [joint, part] = joined(notation, i);
            result.append(text(joint));
            result.append(set(*part));
        }
        return result;
    }

    Typeset indent(int depth) const { return {{}, depth * text("+ ").width}; }

    /// A part that takes several lines has them to itself, so that it is plain where it ends.
    void flowChain(const Notation& notation, Lines& lines, double width, int depth) const
    {
        bool lastWasBroken = false;
        for (std::size_t i = 0; i < notation.parts.size(); ++i) {
            const auto [joint, part] = joined(notation, i);
            if (i > 0 && (lastWasBroken ||
                          lines.back().width + text(joint).width + set(*part).width > width)) {
                lines.push_back(indent(depth));
                lines.back().append(
                    text((notation.kind == Kind::Factors ? "×" : joint.trimmed()) + ' '));
            } else {
                lines.back().append(text(joint));
            }
            const auto before = lines.size();
            flow(*part, lines, width, depth + 1);
            lastWasBroken = lines.size() > before;
        }
    }

    void flowOperand(const Notation& operand, Lines& lines, double width, int depth) const
    {
        const bool loose = operand.kind == Kind::Terms || operand.kind == Kind::Factors;
        flow(loose ? Notation{Kind::Brackets, {operand}} : operand, lines, width, depth);
    }

    Typesetter script() const
    {
        auto font = m_font;
        font.setPointSizeF(0.7 * font.pointSizeF());
        Typesetter smaller(font, m_variables);
        smaller.m_inScript = true;
        return smaller;
    }

    QPainterPath stroked(const QPainterPath& line) const
    {
        QPainterPathStroker stroker;
        stroker.setWidth(m_unit / 18);
        return stroker.createStroke(line);
    }

    Typeset number(const QString& digits) const
    {
        if (!digits.contains('e')) {
            return text(digits);
        }
        return raised(
            text(digits.section('e', 0, 0) + "×10"),
            script().text(QString::number(digits.section('e', 1).toInt()).replace('-', "−")));
    }

    Typeset raised(Typeset base, const Typeset& exponent) const
    {
        base.append(exponent, base.ascent - 0.35 * m_unit);
        return base;
    }

    Typeset slashed(const Notation& notation) const
    {
        Typeset result;
        for (const auto& part : notation.parts) {
            const bool loose =
                part.kind == Kind::Terms || (part.kind == Kind::Factors && result.width > 0);
            result.append(text(result.width > 0 ? "/" : ""));
            result.append(loose ? bracketed(set(part)) : set(part));
        }
        return result;
    }

    Typeset fraction(const Typeset& above, const Typeset& below) const
    {
        const double axis = 0.28 * m_unit;
        const double gap = 0.12 * m_unit;
        const double width = std::max(above.width, below.width) + 4 * gap;
        Typeset result{above.ink.translated((width - above.width) / 2, -axis - gap - above.descent),
                       width, axis + gap + above.descent + above.ascent,
                       gap + below.ascent + below.descent - axis};
        result.ink.addPath(
            below.ink.translated((width - below.width) / 2, gap + below.ascent - axis));
        result.ink.addRect(gap, -axis - m_unit / 36, width - 2 * gap, m_unit / 18);
        return result;
    }

    Typeset root(const Typeset& inside) const
    {
        const double top = -inside.ascent - 0.1 * m_unit;
        const double lead = 0.6 * m_unit;
        QPainterPath sign({0.05 * m_unit, inside.descent - 0.4 * m_unit});
        sign.lineTo(0.25 * m_unit, inside.descent);
        sign.lineTo(0.5 * m_unit, top);
        sign.lineTo(lead + inside.width, top);
        Typeset result{stroked(sign), lead, 0.1 * m_unit - top, inside.descent};
        result.append(inside);
        result.width += 0.1 * m_unit;
        return result;
    }

    Typeset bracketed(const Typeset& inside) const
    {
        const auto bracket = [&](double tips, double belly) {
            QPainterPath curve({tips * m_unit, -inside.ascent});
            curve.quadTo(belly * m_unit, (inside.descent - inside.ascent) / 2, tips * m_unit,
                         inside.descent);
            return Typeset{stroked(curve), 0.38 * m_unit, inside.ascent + 0.04 * m_unit,
                           inside.descent + 0.04 * m_unit};
        };
        auto result = bracket(0.3, -0.06);
        result.append(inside);
        result.append(bracket(0.08, 0.44));
        return result;
    }

    QFont m_font;
    const QStringList& m_variables;
    double m_unit;
    bool m_inScript = false;
};

} // namespace

void Typeset::append(const Typeset& other, double lift)
{
    ink.addPath(other.ink.translated(width, -lift));
    ink.setFillRule(Qt::WindingFill);
    width += other.width;
    ascent = std::max(ascent, other.ascent + lift);
    descent = std::max(descent, other.descent - lift);
}

QFont mathFont(double pointSize)
{
    QFont serif("DejaVu Serif");
    serif.setStyleHint(QFont::Serif);
    serif.setPointSizeF(pointSize);
    serif.setHintingPreference(QFont::PreferNoHinting);
    return serif;
}

std::vector<Typeset> typesetEquation(const QString& name, const Notation& formula,
                                     const QStringList& variables, const QFont& font, double width)
{
    const Typesetter typesetter(font, variables);
    std::vector lines{typesetter.symbol(name)};
    lines.back().append(typesetter.text(" = "));
    typesetter.flow(formula, lines, width, 1);
    return lines;
}

} // namespace vitrine
