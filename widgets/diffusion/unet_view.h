#pragma once

#include "core/diffusion/generation.h"
#include "widgets/images/image_grid.h"

#include <QLabel>

namespace vitrine {

/// A U-Net on its side: the blocks from top to bottom, further right where their maps are smaller.
class UnetDiagram : public Canvas {
    Q_OBJECT
public:
    UnetDiagram();

    void setBlocks(std::vector<BlockOutput> blocks);
    QRectF blockRect(int index) const;
    const BlockOutput& selected() const { return m_blocks.at(m_selected); }

signals:
    void selectionChanged();

protected:
    void paint(QPainter& painter) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    int count() const { return static_cast<int>(m_blocks.size()); }
    void select(int index);

    std::vector<BlockOutput> m_blocks;
    int m_selected = 0;
};

/// The diagram, over the feature maps of the selected block.
class UnetView : public QWidget {
    Q_OBJECT
public:
    UnetView();

    void setBlocks(std::vector<BlockOutput> blocks) { m_diagram->setBlocks(std::move(blocks)); }

private:
    UnetDiagram* m_diagram;
};

} // namespace vitrine
