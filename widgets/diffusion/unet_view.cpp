#include "widgets/diffusion/unet_view.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/theme.h"

#include <QKeyEvent>
#include <QPainter>

#include <set>

namespace vitrine {
namespace {

constexpr double rowEms = 2;

QString describe(const BlockOutput& block)
{
    return qt(block.name) + QString("  %1 × %2 × %3")
                                .arg(block.channels)
                                .arg(block.maps.shape.height)
                                .arg(block.maps.shape.width);
}

} // namespace

UnetDiagram::UnetDiagram() : Canvas("U-Net diagram")
{
    setFocusPolicy(Qt::StrongFocus);
    setToolTip("Click a block, or use the arrow keys. Dashed lines are skip connections.");
    setFixedHeight(4 * em(this));
}

void UnetDiagram::setBlocks(std::vector<BlockOutput> blocks)
{
    m_blocks = std::move(blocks);
    setFixedHeight(qRound(rowEms * em(this) * std::max(2, count())));
    select(m_selected);
}

void UnetDiagram::select(int index)
{
    if (count() > 0) {
        m_selected = std::clamp(index, 0, count() - 1);
        setAccessibleDescription(describe(selected()));
        emit selectionChanged();
    }
    update();
}

QRectF UnetDiagram::blockRect(int index) const
{
    std::set<int> larger;
    for (const auto& block : m_blocks) {
        if (block.maps.shape.width > m_blocks[index].maps.shape.width) {
            larger.insert(block.maps.shape.width);
        }
    }
    const double unit = em(this);
    return {unit * (0.5 + 2.2 * static_cast<double>(larger.size())), unit * (rowEms * index + 0.3),
            11.5 * unit, 1.4 * unit};
}

void UnetDiagram::paint(QPainter& painter)
{
    if (m_blocks.empty()) {
        paintPlaceholder(painter, "Press Generate to look inside.");
    }
    const auto inlet = [&](int i) { return blockRect(i).topLeft() + QPointF(0.7, 0.7) * em(this); };
    for (int i = 0; i + 1 < count(); ++i) {
        const QPointF along(5 * em(this), 0);
        painter.setPen(QPen(theme().mutedText, 1.5));
        painter.drawLine(inlet(i) + along, inlet(i + 1) + along);
        // A skip leaves a block whose successor is smaller, for the next block of its own size.
        const auto& shape = m_blocks[i].maps.shape;
        const auto mate = std::find_if(m_blocks.begin() + i + 1, m_blocks.end(),
                                       [&](const auto& b) { return b.maps.shape == shape; });
        if (i > 0 && m_blocks[i + 1].maps.shape.width < shape.width && mate != m_blocks.end()) {
            painter.setPen(QPen(theme().mutedText, 1, Qt::DashLine));
            painter.drawLine(inlet(i), inlet(static_cast<int>(mate - m_blocks.begin())));
        }
    }
    for (int i = 0; i < count(); ++i) {
        painter.setPen(i == m_selected ? QPen(theme().accent, 2) : QPen(theme().line));
        painter.setBrush(theme().window);
        painter.drawRoundedRect(blockRect(i), 4, 4);
        painter.setPen(theme().text);
        painter.drawText(blockRect(i), Qt::AlignCenter, describe(m_blocks[i]));
    }
}

void UnetDiagram::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton) {
        select(static_cast<int>(event->position().y() / (rowEms * em(this))));
    }
}

void UnetDiagram::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) {
        select(m_selected + (event->key() == Qt::Key_Up ? -1 : 1));
    } else {
        Canvas::keyPressEvent(event);
    }
}

UnetView::UnetView() : m_diagram(new UnetDiagram)
{
    auto* caption = named(mutedLabel(), "Block caption");
    auto* maps = new ImageGrid("Feature maps", {});
    setLayout(column({m_diagram, caption, {maps, 1}}));
    connect(m_diagram, &UnetDiagram::selectionChanged, this, [=, this] {
        const auto& block = m_diagram->selected();
        caption->setText(
            QString("%1 of the %2 feature maps of %3, for the selected sample at this step.")
                .arg(block.maps.count())
                .arg(block.channels)
                .arg(qt(block.name)));
        maps->setImages(block.maps, {});
    });
}

} // namespace vitrine
