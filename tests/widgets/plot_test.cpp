#include "core/numeric/statistics.h"
#include "tests/support/suite.h"
#include "widgets/common/labels.h"
#include "widgets/common/plot.h"

#include <QApplication>

using namespace vitrine;

class PlotTest : public Suite {
    Q_OBJECT
private slots:
    void zoomingStopsFollowingUntilADoubleClick()
    {
        Plot plot("Plot");
        plot.setContent({"x", "y", {{"line", {0, 1, 2}, {0, 1, 4}}}});
        plot.show();
        auto* surface = plot.findChild<QWidget*>();
        QWheelEvent wheel(surface->rect().center(), {}, {}, {0, 120}, {}, {}, Qt::NoScrollPhase,
                          false);
        QApplication::sendEvent(surface, &wheel);
        plot.setContent({"x", "y", {{"line", {0, 1, 2, 3}, {0, 1, 4, 9}}}});
        QVERIFY(!plot.isFollowing());
        QTest::mouseDClick(surface, Qt::LeftButton);
        QVERIFY(plot.isFollowing());
    }

    void longLineKeepsItsSpikesAndAllItsNumbers()
    {
        constexpr int count = 50'000;
        PlotSeries line{"line", evenlySpaced({0, 1}, count), std::vector(count, 0.0)};
        const auto picture = [&] {
            Plot plot("Plot");
            plot.setContent({"x", "y", {line}});
            plot.show();
            QImage image(plot.size(), QImage::Format_RGB32);
            plot.paintOn(image);
            return std::pair(image, std::ranges::count(plot.csv(), '\n'));
        };
        line.y[7] = 1;
        const auto before = picture();
        line.y[31'234] = 0.5;
        QVERIFY(picture().first != before.first);
        QCOMPARE(before.second, count + 1);
    }

    void usersTextStaysTextInTooltipsAndTables()
    {
        Plot plot("Plot");
        plot.setContent({"=cmd()", "a,\"b\"", {{"-2", {1}, {2.5}}}});
        QCOMPARE(plot.csv(), "series,'=cmd(),\"a,\"\"b\"\"\"\n-2,1,2.5\n");
        QCOMPARE(asTooltip("<b>\nx"), "<qt>&lt;b&gt;<br>x</qt>");
        QCOMPARE(asMenuText("R&D"), "R&&D");
    }
};

VITRINE_TEST_MAIN(PlotTest)
#include "plot_test.moc"
