#include "widgets/attention/computation_diagram.h"

#include "widgets/attention/heat_map.h"
#include "widgets/common/labels.h"
#include "widgets/common/theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>
#include <QToolTip>

namespace vitrine {
namespace {

/// In the order of AttentionPicture::stages.
enum Stage { X, Q, K, V, Inner, Weights, Output, StageCount };

/// Where each stage lies, in columns across and rows down; the diagram has 5 columns and 3 rows.
QRectF placeOf(int stage, AttentionKind kind)
{
    const bool linear = kind == AttentionKind::Linear;
    switch (stage) {
    case X:
        return {0, 0.5, 1, 2};
    case Inner:
        return linear ? QRectF(2, 1.4, 2, 1.6) : QRectF(2, 0, 1, 2);
    case Weights:
        return linear ? QRectF(2, 0, 2, 1.4) : QRectF(3, 0, 1, 2);
    case Output:
        return {4, 0.5, 1, 2};
    default:
        return {1, 1.0 * (stage - Q), 1, 1};
    }
}

std::vector<std::pair<Stage, Stage>> linksOf(AttentionKind kind)
{
    if (kind == AttentionKind::Linear) {
        return {{X, Q},     {X, K},     {X, V},          {Q, Weights},     {K, Weights},
                {K, Inner}, {V, Inner}, {Inner, Output}, {Weights, Output}};
    }
    std::vector<std::pair<Stage, Stage>> links{{X, Q},           {Q, Inner},        {K, Inner},
                                               {Inner, Weights}, {Weights, Output}, {V, Output}};
    if (kind == AttentionKind::Self) {
        links.insert(links.end(), {{X, K}, {X, V}});
    }
    return links;
}

QString captionOf(const AttentionPicture& picture, int index)
{
    const auto& stage = picture.stages[index];
    const bool ofContext = picture.kind == AttentionKind::Cross && (index == K || index == V);
    const bool equivalent = picture.kind == AttentionKind::Linear && index == Weights;
    return qt(stage.name) +
           (ofContext    ? " of tokens"
            : equivalent ? ", never formed"
                         : "") +
           (index >= Q && index <= V ? "  " : "\n") +
           QString("%1 × %2").arg(stage.size.height).arg(stage.size.width);
}

std::vector<float> meanOver(const std::vector<int>& heads, const HeadMatrices& matrices)
{
    std::vector<float> mean(matrices.size.count());
    for (const int head : heads) {
        const auto matrix = matrices.matrix(head);
        for (std::size_t i = 0; i < mean.size(); ++i) {
            mean[i] += matrix[i] / static_cast<float>(heads.size());
        }
    }
    return mean;
}

} // namespace

ComputationDiagram::ComputationDiagram() : Canvas("Attention diagram")
{
    setMouseTracking(true);
}

void ComputationDiagram::setHeads(const AttentionPicture* picture, const std::vector<int>& heads)
{
    m_picture = picture;
    m_values.clear();
    QStringList captions;
    for (int stage = 0; picture != nullptr && stage < StageCount; ++stage) {
        m_values.push_back(meanOver(heads, picture->stages[stage].shown));
        captions.append(captionOf(*picture, stage).simplified());
    }
    setAccessibleDescription(captions.join(", "));
    update();
}

QRectF ComputationDiagram::slotRect(int stage) const
{
    return QTransform::fromScale(width() / 5.0, (height() - 4) / 3.0)
        .mapRect(placeOf(stage, m_picture->kind));
}

QRectF ComputationDiagram::stageRect(int stage) const
{
    const double unit = em(this);
    const auto lines = static_cast<double>(1 + captionOf(*m_picture, stage).count('\n'));
    const auto room = slotRect(stage).adjusted(0.8 * unit, lines * unit + 3, -0.8 * unit, -2);
    // A thin matrix is drawn thin, but not so thin that its columns vanish.
    const auto size = m_picture->stages[stage].size;
    const double aspect = std::clamp(1.0 * size.width / size.height, 0.5, 2.0);
    QRectF box({}, QSizeF(aspect, 1).scaled(room.size(), Qt::KeepAspectRatio));
    box.moveCenter(room.center());
    return box;
}

void ComputationDiagram::paint(QPainter& painter)
{
    if (m_picture == nullptr) {
        return;
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(withAlpha(theme().mutedText, 0.6), 1.2));
    for (const auto& [from, to] : linksOf(m_picture->kind)) {
        const QPointF start(stageRect(from).right(), stageRect(from).center().y());
        const QPointF end(stageRect(to).left(), stageRect(to).center().y());
        const double turn = std::max((start.x() + end.x()) / 2, end.x() - 2.0 * em(this));
        QPainterPath link(start);
        link.lineTo(2 * turn - end.x(), start.y());
        link.cubicTo({turn, start.y()}, {turn, end.y()}, end);
        painter.drawPath(link);
    }
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (int stage = 0; stage < StageCount; ++stage) {
        const auto& shown = m_picture->stages[stage].shown;
        const auto box = stageRect(stage).toRect();
        painter.drawImage(box, matrixImage(m_values[stage], shown.size));
        painter.setPen(theme().line);
        painter.drawRect(box);
        painter.setPen(theme().text);
        painter.drawText(QRectF(box.center().x(), box.top() - 1, 0, 0),
                         Qt::AlignHCenter | Qt::AlignBottom | Qt::TextDontClip,
                         captionOf(*m_picture, stage));
    }
}

QString ComputationDiagram::readoutAt(QPointF position) const
{
    for (int index = 0; m_picture != nullptr && index < StageCount; ++index) {
        if (const auto box = stageRect(index); box.contains(position)) {
            const auto& stage = m_picture->stages[index];
            const auto [rows, columns] = stage.shown.size;
            const auto offset = position - box.topLeft();
            const int row = std::min(rows - 1, qFloor(offset.y() / box.height() * rows));
            const int column = std::min(columns - 1, qFloor(offset.x() / box.width() * columns));
            return QString("%1 [%2, %3] = %4")
                .arg(qt(stage.name))
                .arg(row * stage.stride)
                .arg(column * stage.stride)
                .arg(m_values[index][row * columns + column], 0, 'g', 3);
        }
    }
    return {};
}

void ComputationDiagram::mouseMoveEvent(QMouseEvent* event)
{
    QToolTip::showText(event->globalPosition().toPoint(), readoutAt(event->position()), this);
}

QSize ComputationDiagram::minimumSizeHint() const
{
    return QSize(20, 9) * em(this);
}

} // namespace vitrine
