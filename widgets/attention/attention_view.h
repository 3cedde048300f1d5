#pragma once

#include "core/attention/attention_cost.h"
#include "widgets/attention/computation_diagram.h"
#include "widgets/attention/pixel_picker.h"
#include "widgets/common/plot.h"

#include <QComboBox>
#include <QLabel>
#include <QStackedWidget>

namespace vitrine {

/// Where each pixel of one image attends, how that is computed, and what it costs.
class AttentionView : public QWidget {
    Q_OBJECT
public:
    AttentionView();

    void setPictures(std::vector<AttentionPicture> pictures, QImage backdrop);
    /// Shows one sentence in place of the pictures.
    void setAbsent(const QString& reason);
    void setCosts(const std::vector<AttentionCost>& costs);

    /// The weights behind each heat map on show.
    const std::vector<std::vector<float>>& shownWeights() const { return m_weights; }

signals:
    /// The costs have come into view for the first time.
    void costsRequested();

private:
    void offerChoices();
    void showChoice();
    std::vector<int> chosenHeads(const AttentionPicture& picture) const;
    void showMaps(const AttentionPicture& picture);

    std::vector<AttentionPicture> m_pictures;
    QImage m_backdrop;
    std::vector<std::vector<float>> m_weights;
    bool m_costsRequested = false;
    QComboBox* m_page;
    QComboBox* m_layer;
    QComboBox* m_head;
    QComboBox* m_token;
    QStackedWidget* m_pages;
    PixelPicker* m_picker;
    ImageGrid* m_maps;
    QLabel* m_caption;
    ComputationDiagram* m_diagram;
    Plot* m_time;
    Plot* m_memory;
    QLabel* m_absent;
};

} // namespace vitrine
