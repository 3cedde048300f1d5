#include "widgets/run/start_page.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/theme.h"

#include <QEvent>
#include <QFileInfo>
#include <QPainter>

namespace vitrine {
namespace {

constexpr int cardsInRow = 4;

class Card : public QPushButton {
public:
    explicit Card(const ExampleCard& card)
    {
        named(this, card.title);
        setAccessibleDescription(card.description);
        setIcon(accentIcon(card.icon));
        setAutoDefault(true);
        setCursor(Qt::PointingHandCursor);
        setAttribute(Qt::WA_Hover);
        auto* text =
            column({headingLabel(card.title), mutedLabel(card.description), Cell::space()});
        setLayout(text);
        fitFont();
        QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        policy.setHeightForWidth(true);
        setSizePolicy(policy);
    }

    QSize sizeHint() const override { return layout()->sizeHint(); }

protected:
    void changeEvent(QEvent* event) override
    {
        if (event->type() == QEvent::FontChange) {
            fitFont();
        }
        QPushButton::changeEvent(event);
    }

    void paintEvent(QPaintEvent* /*event*/) override
    {
        const int unit = em(this);
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(underMouse() || hasFocus() ? theme().accent : theme().line);
        painter.setBrush(isDown() ? theme().window : theme().base);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), unit / 2.0,
                                unit / 2.0);
        icon().paint(&painter, unit * 2 / 3, unit * 2 / 3, unit * 7 / 4, unit * 7 / 4);
    }

private:
    void fitFont()
    {
        layout()->setContentsMargins(3 * em(this), em(this) * 3 / 4, em(this) / 2, em(this) / 2);
        layout()->setSpacing(em(this) / 4);
    }
};

} // namespace

StartPage::StartPage(const std::vector<ExampleCard>& cards, const QStringList& imageSets)
    : m_builtInSets(static_cast<int>(imageSets.size())),
      m_images(named(new QComboBox, "Images", "The images that the examples train on.")),
      m_recent(named(new QListWidget, "Recent runs")),
      m_recentSection(panel(flush(column({headingLabel("Recent runs", 1.15), m_recent}))))
{
    m_images->addItems(imageSets);
    m_images->addItem("A folder…");
    m_images->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_recent->setFrameShape(QFrame::NoFrame);
    m_recent->setSpacing(2);
    auto* open = button("Open your data…", "Open a table or a run. You can also drop a file or a "
                                           "folder of images on this window.");
    open->setIcon(icon("open"));
    auto* logo = new QLabel;
    logo->setPixmap(icon("vitrine").pixmap(7 * em(this) / 2));
    auto* title = column({headingLabel("Vitrine", 2),
                          mutedLabel("Train small neural networks and see inside them.")});
    title->setSpacing(0);

    auto* page = column({row({logo, {title, 1}, new QLabel("Images:"), m_images, open}),
                         cardSections(cards), m_recentSection, Cell::space()});
    page->setSpacing(em(this) * 3 / 4);
    auto* content = panel(page);
    content->setMaximumWidth(80 * em(this));
    setLayout(flush(row({scrolling(panel(row({Cell::space(), {content, 100}, Cell::space()})))})));
    setFocusPolicy(Qt::ClickFocus);

    connect(open, &QPushButton::clicked, this, &StartPage::openRequested);
    connect(m_images, &QComboBox::activated, this, [this](int index) {
        if (index < m_builtInSets) {
            emit imageSetRequested(index);
        } else if (index == m_builtInSets) {
            emit imageFolderRequested();
        }
    });
    connect(m_recent, &QListWidget::itemActivated, this, [this](QListWidgetItem* item) {
        emit fileRequested(item->data(Qt::UserRole).toString());
    });
}

QLayout* StartPage::cardSections(const std::vector<ExampleCard>& cards)
{
    auto* grid = new QGridLayout;
    int line = -1;
    int place = 0;
    for (int i = 0; i < std::ssize(cards); ++i) {
        if (i == 0 || cards[i].section != cards[i - 1].section) {
            grid->addWidget(headingLabel(cards[i].section, 1.15), ++line, 0, 1, cardsInRow);
            place = 0;
        }
        line += place % cardsInRow == 0 ? 1 : 0;
        auto* card = new Card(cards[i]);
        grid->addWidget(card, line, place++ % cardsInRow);
        connect(card, &Card::clicked, this, [this, i] { emit exampleRequested(i); });
    }
    for (int c = 0; c < cardsInRow; ++c) {
        grid->setColumnStretch(c, 1);
    }
    return grid;
}

void StartPage::selectImageSet(int index)
{
    m_images->removeItem(m_builtInSets + 1);
    m_images->setCurrentIndex(index);
}

void StartPage::selectImageFolder(const QString& title)
{
    selectImageSet(0);
    m_images->addItem(title);
    m_images->setCurrentIndex(m_builtInSets + 1);
}

void StartPage::setRecentRuns(const QStringList& paths)
{
    m_recent->clear();
    for (const auto& path : paths) {
        const QFileInfo file(path);
        auto* item = new QListWidgetItem(file.fileName() + "  —  " + file.path(), m_recent);
        item->setData(Qt::UserRole, path);
    }
    m_recent->setFixedHeight(static_cast<int>(paths.size()) * (m_recent->sizeHintForRow(0) + 4) +
                             2);
    m_recentSection->setVisible(!paths.isEmpty());
}

} // namespace vitrine
