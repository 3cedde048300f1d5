#include "widgets/common/plot_axes.h"

#include "widgets/common/numbers.h"

#include <qcustomplot.h>

namespace vitrine {
namespace {

class LinearTicker : public QCPAxisTicker {
protected:
    /// Steps of 1, 2 or 5 times a power of ten.
    double getTickStep(const QCPRange& range) override
    {
        double magnitude = 1;
        const double mantissa = getMantissa(range.size() / (mTickCount + 0.5), &magnitude);
        return magnitude * pickClosest(mantissa, {1, 2, 5, 10});
    }

    int getSubTickCount(double /*step*/) override { return 1; }

    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/,
                         int /*precision*/) override
    {
        return numberText(tick, 10);
    }
};

/// Ticks at powers of ten, at 1, 2 and 5 times them where the range is narrow, and at even steps
/// where it is narrower still.
class LogTicker : public LinearTicker {
public:
    explicit LogTicker(const std::optional<AxisBreak>& broken) : m_broken(broken) {}

protected:
    QVector<double> createTickVector(double step, const QCPRange& whole) override
    {
        const double lower = m_broken ? std::max(whole.lower, m_broken->gap) : whole.lower;
        m_range = {lower, std::max(lower, whole.upper)};
        m_decades = std::log10(m_range.upper / m_range.lower);
        auto ticks = !std::isfinite(m_decades) || m_decades < 0.8
                         ? LinearTicker::createTickVector(step, m_range)
                     : m_decades < 2.5 && 2 * m_decades < mTickCount
                         ? multiples({1, 2, 5}, 1)
                         : multiples({1}, qCeil(m_decades / (mTickCount + 2)));
        m_asPowers = m_decades >= 2.5 && (m_range.lower < 1e-4 || m_range.upper >= 1e5);
        if (m_broken) {
            ticks.removeIf([&](double tick) { return tick < m_broken->gap * 1.001; });
            ticks.prepend(m_broken->zero);
        }
        return ticks;
    }

    QVector<double> createSubTickVector(int /*count*/, const QVector<double>& /*ticks*/) override
    {
        return !(m_decades >= 0.8) || m_decades > 30 ? QVector<double>()
               : m_decades > 8                       ? multiples({1}, 1)
                                                     : multiples({1, 2, 3, 4, 5, 6, 7, 8, 9}, 1);
    }

    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/,
                         int /*precision*/) override
    {
        return m_broken && tick == m_broken->zero ? "0"
               : m_asPowers                       ? powerOfTenText(qRound(std::log10(tick)))
                                                  : numberText(tick, 10);
    }

private:
    /// These multiples of every `stride`th power of ten, within the range.
    QVector<double> multiples(std::initializer_list<int> digits, int stride) const
    {
        QVector<double> ticks;
        for (int power = stride * qFloor(std::log10(m_range.lower) / stride);
             power <= std::log10(m_range.upper); power += stride) {
            for (const int digit : digits) {
                if (const double tick = digit * std::pow(10, power); m_range.contains(tick)) {
                    ticks.append(tick);
                }
            }
        }
        return ticks;
    }

    std::optional<AxisBreak> m_broken;
    QCPRange m_range;
    double m_decades = 0;
    bool m_asPowers = false;
};

} // namespace

std::optional<AxisBreak> axisBreakOf(const PlotContent& content)
{
    const auto hasRowAtZero = [](const PlotSeries& series) {
        return !series.lines.empty() && std::ranges::count(series.x, 0) > 0;
    };
    if (!content.logX || std::ranges::none_of(content.series, hasRowAtZero)) {
        return {};
    }
    Interval range{INFINITY, 0};
    for (const auto& series : content.series) {
        for (const double x : series.x) {
            range = x > 0 ? Interval{std::min(range.low, x), std::max(range.high, x)} : range;
        }
    }
    if (range.high == 0) {
        range = {1, 10};
    }
    constexpr double shareOfTheAxis = 0.075;
    const double step = std::pow(std::max(2.0, range.high / range.low), shareOfTheAxis);
    return AxisBreak{range.low / (step * step), range.low / step, step};
}

void setTicks(QCPAxis& axis, bool logarithmic, int count, const QStringList& levels,
              const std::optional<AxisBreak>& broken)
{
    axis.setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    if (levels.isEmpty()) {
        axis.setTicker(
            QSharedPointer<QCPAxisTicker>(logarithmic ? new LogTicker(broken) : new LinearTicker));
        axis.ticker()->setTickCount(count);
        return;
    }
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (qsizetype level = 0; level < levels.size(); level += 1 + levels.size() / (2 * count)) {
        ticker->addTick(static_cast<double>(level), levels[level]);
    }
    axis.setTicker(ticker);
}

} // namespace vitrine
