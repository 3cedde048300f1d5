#include "widgets/common/message_bar.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/theme.h"

#include <QPainter>

namespace vitrine {

MessageBar::MessageBar()
    : m_label(plainLabel()), m_progress(new QProgressBar), m_button(button("Dismiss", {}))
{
    setLayout(row({{withFixedLines(m_label, 2), 1}, m_progress, m_button}));
    layout()->setContentsMargins(em(this), 0, em(this) / 2, 0);
    m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_progress->setTextVisible(false);
    connect(m_button, &QPushButton::clicked, this, [this] {
        if (m_kind == Kind::Progress) {
            emit cancelRequested();
        }
        clear();
        emit dismissed();
    });
    clear();
}

void MessageBar::showError(const QString& text)
{
    present(Kind::Error, text);
}

void MessageBar::showNotice(const QString& text)
{
    present(Kind::Notice, text);
}

void MessageBar::showProgress(const QString& task, double fraction)
{
    if (m_kind != Kind::Progress) {
        m_clock.start();
    }
    const double spent = static_cast<double>(m_clock.elapsed()) / 1000;
    m_progress->setValue(qRound(100 * fraction));
    present(Kind::Progress,
            spent > 1 && fraction > 0.01
                ? task + ", " + durationText(spent * (1 - fraction) / fraction) + " left"
                : task + "…");
}

void MessageBar::endProgress()
{
    if (m_kind == Kind::Progress) {
        clear();
    }
}

void MessageBar::clear()
{
    present(Kind::None, {});
}

void MessageBar::present(Kind kind, const QString& text)
{
    m_kind = kind;
    m_label->setText(text);
    m_progress->setVisible(kind == Kind::Progress);
    m_button->setText(kind == Kind::Progress ? "Cancel" : "Dismiss");
    m_button->setVisible(kind != Kind::None);
    update();
}

void MessageBar::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    if (m_kind == Kind::None) {
        painter.fillRect(0, 0, width(), 1, theme().line);
        return;
    }
    const auto colour = m_kind == Kind::Error ? theme().danger : theme().accent;
    painter.fillRect(rect(), withAlpha(colour, 0.13));
    painter.fillRect(0, 0, 3, height(), colour);
}

} // namespace vitrine
