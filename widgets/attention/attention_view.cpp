#include "widgets/attention/attention_view.h"

#include "core/base/indices.h"
#include "core/base/name_table.h"
#include "widgets/attention/heat_map.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

#include <QStandardItemModel>

namespace vitrine {
namespace {

/// The entries of the head and token lists that come before the numbered ones.
enum HeadChoice { MeanOfHeads, AllHeads, FirstHead };
enum TokenChoice { AllTokens, FirstToken };

QComboBox* chooser(const QString& name, const QString& tooltip)
{
    auto* box = named(new QComboBox, name, tooltip);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(5);
    return box;
}

enum class Page { Maps, Computation, Cost };
const NameTable<Page> pageTitles{
    {Page::Maps, "Maps"}, {Page::Computation, "Computation"}, {Page::Cost, "Cost"}};
const NameTable<AttentionKind> kindNames{{AttentionKind::Self, "self"},
                                         {AttentionKind::Cross, "cross"},
                                         {AttentionKind::Linear, "linear"}};

/// Keeps the choice where the new items allow.
void offer(QComboBox& box, QStringList items, const QString& numbered = {}, int count = 0)
{
    for (int i = 1; i <= count; ++i) {
        items.append(numbered.arg(i));
    }
    bool same = box.count() == items.size();
    for (int i = 0; same && i < box.count(); ++i) {
        same = box.itemText(i) == items[i];
    }
    if (!same) {
        const int chosen = box.currentIndex();
        box.clear();
        box.addItems(items);
        box.setCurrentIndex(chosen >= 0 && chosen < box.count() ? chosen : 0);
    }
}

QString titleOf(const AttentionPicture& picture)
{
    const auto parts = qt(picture.name).split('.');
    const auto block = parts.size() == 1 || parts.front().startsWith("attention")
                           ? parts.front()
                           : "layer " + parts[parts.size() - 2];
    return block + ", " + qt(kindNames.nameOf(picture.kind));
}

/// Over those heads, the mean of one pixel's row of the maps, or of one token's column.
std::vector<float> weightsOf(const AttentionPicture& picture, const std::vector<int>& heads,
                             int index)
{
    const auto [rows, columns] = picture.maps.size;
    const bool byToken = picture.kind == AttentionKind::Cross;
    std::vector<float> weights(rows);
    for (const int head : heads) {
        const auto map = picture.maps.matrix(head);
        for (int i = 0; i < rows; ++i) {
            weights[i] += map[byToken ? i * columns + index : index * columns + i] /
                          static_cast<float>(heads.size());
        }
    }
    return weights;
}

} // namespace

AttentionView::AttentionView()
    : m_page(chooser("Attention page", "The maps, the computation behind them, or its cost.")),
      m_layer(chooser("Layer", "Self-attention looks at pixels, and cross-attention at tokens.")),
      m_head(chooser("Head", "Each head attends in its own way.")),
      m_token(chooser("Token", "The context token whose pixels are shown.")),
      m_pages(new QStackedWidget), m_picker(new PixelPicker),
      m_maps(new ImageGrid("Attention maps", {})), m_caption(named(mutedLabel(), "Map caption")),
      m_diagram(new ComputationDiagram), m_time(new Plot("Attention time")),
      m_memory(new Plot("Attention memory")), m_absent(named(mutedLabel(), "No attention"))
{
    m_page->addItems(qt(pageTitles.names()));
    m_absent->setAlignment(Qt::AlignCenter);
    m_caption->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_caption->setWordWrap(false);
    auto* pictures = row({{m_picker, 2}, {m_maps, 3}});
    pictures->setSpacing(0);
    m_pages->addWidget(panel(flush(column({{pictures, 1}, m_caption}))));
    m_pages->addWidget(m_diagram);
    m_pages->addWidget(panel(flush(row({m_time, m_memory}))));
    m_pages->addWidget(m_absent);
    setLayout(
        flush(column({row({{m_page, 3}, {m_layer, 4}, {m_head, 3}, {m_token, 3}}), {m_pages, 1}})));
    setCosts({});

    connect(m_layer, &QComboBox::activated, this, &AttentionView::offerChoices);
    for (auto* box : {m_page, m_head, m_token}) {
        connect(box, &QComboBox::activated, this, &AttentionView::showChoice);
    }
    connect(m_picker, &PixelPicker::cellChanged, this, &AttentionView::showChoice);
    showChoice();
}

void AttentionView::setPictures(std::vector<AttentionPicture> pictures, QImage backdrop)
{
    m_pictures = std::move(pictures);
    m_backdrop = std::move(backdrop);
    QStringList titles;
    for (const auto& picture : m_pictures) {
        titles.append(titleOf(picture));
    }
    offer(*m_layer, titles);
    offerChoices();
}

void AttentionView::setAbsent(const QString& reason)
{
    m_absent->setText(reason);
    m_pictures.clear();
    showChoice();
}

void AttentionView::offerChoices()
{
    if (!m_pictures.empty()) {
        const auto& picture = m_pictures.at(m_layer->currentIndex());
        offer(*m_head, {"Mean of heads", "All heads"}, "Head %1", picture.maps.heads);
        if (picture.kind == AttentionKind::Cross) {
            offer(*m_token, {"All tokens"}, "Token %1", picture.maps.size.width);
        }
    }
    showChoice();
}

void AttentionView::showChoice()
{
    const auto* picture = m_pictures.empty() ? nullptr : &m_pictures.at(m_layer->currentIndex());
    const auto page = pageTitles.at(m_page->currentText().toStdString());
    const bool ofLayer = picture != nullptr && page != Page::Cost;
    m_pages->setCurrentIndex(ofLayer || page == Page::Cost ? m_page->currentIndex()
                                                           : m_pages->indexOf(m_absent));
    m_layer->setEnabled(ofLayer);
    m_head->setEnabled(ofLayer);
    m_token->setVisible(ofLayer && page == Page::Maps && picture->kind == AttentionKind::Cross);
    // The diagram has room for one matrix at each stage.
    const bool computation = ofLayer && page == Page::Computation;
    if (auto* allHeads = qobject_cast<QStandardItemModel*>(m_head->model())->item(AllHeads)) {
        allHeads->setEnabled(!computation);
    }
    if (computation && m_head->currentIndex() == AllHeads) {
        m_head->setCurrentIndex(MeanOfHeads);
    }
    m_diagram->setHeads(computation ? picture : nullptr,
                        computation ? chosenHeads(*picture) : std::vector<int>());
    if (ofLayer && page == Page::Maps) {
        showMaps(*picture);
    } else if (page == Page::Cost && !std::exchange(m_costsRequested, true)) {
        emit costsRequested();
    }
}

std::vector<int> AttentionView::chosenHeads(const AttentionPicture& picture) const
{
    const int head = m_head->currentIndex();
    return head >= FirstHead ? std::vector{head - FirstHead} : allIndices(picture.maps.heads);
}

void AttentionView::showMaps(const AttentionPicture& picture)
{
    m_picker->setImage(m_backdrop, picture.pixels);
    const bool cross = picture.kind == AttentionKind::Cross;
    const int head = m_head->currentIndex();
    const int token = m_token->currentIndex();
    const auto heads = chosenHeads(picture);
    const auto indices = !cross               ? std::vector{m_picker->cell()}
                         : token == AllTokens ? allIndices(picture.maps.size.width)
                                              : std::vector{token - FirstToken};
    m_weights.clear();
    QStringList captions;
    for (const int index : indices) {
        const auto subject = cross ? QString("token %1").arg(index + 1) : QString();
        for (int i = 0; i < (head == AllHeads ? picture.maps.heads : 1); ++i) {
            const auto& weights = m_weights.emplace_back(
                weightsOf(picture, head == AllHeads ? std::vector{i} : heads, index));
            captions.append(head == AllHeads ? QString("head %1 %2").arg(i + 1).arg(subject)
                            : cross ? subject + ": " + percentText(weights[m_picker->cell()], 0)
                                    : "Where it attends");
        }
    }
    std::vector<QImage> images;
    float peak = 0;
    for (const auto& weights : m_weights) {
        peak = std::max(peak, std::ranges::max(weights));
        images.push_back(heatOver(m_backdrop, weights, picture.pixels, std::ranges::max(weights)));
    }
    m_maps->setImages(std::move(images), captions);

    const auto [row, column] = std::div(m_picker->cell(), picture.pixels.width);
    m_caption->setText(
        QString("Row %1, column %2 of %3 × %4. Each map runs from 0 to its peak, at most %5.")
            .arg(row + 1)
            .arg(column + 1)
            .arg(picture.pixels.height)
            .arg(picture.pixels.width)
            .arg(percentText(peak, 1)));
}

void AttentionView::setCosts(const std::vector<AttentionCost>& costs)
{
    PlotContent time{.xLabel = "Tokens",
                     .yLabel = "Time (ms)",
                     .logX = true,
                     .logY = true,
                     .legend = Qt::AlignTop | Qt::AlignLeft,
                     .placeholder = "Measuring…"};
    auto memory = time;
    memory.yLabel = "Tensors held (MB)";
    for (const auto& cost : costs) {
        const auto add = [&](PlotContent& plot, std::vector<double> values, double unit) {
            std::ranges::for_each(values, [&](double& value) { value /= unit; });
            plot.series.push_back(
                {qt(cost.method), cost.lengths, values, static_cast<int>(plot.series.size())});
        };
        add(time, cost.seconds, 1e-3);
        add(memory, cost.bytes, 1e6);
    }
    m_time->setContent(time);
    m_memory->setContent(memory);
}

} // namespace vitrine
