#include "app/window/checkpoint_page.h"

#include "app/window/background.h"
#include "app/window/file_dialogs.h"
#include "core/attention/block_runner.h"
#include "core/attention/checkpoint_blocks.h"
#include "core/catalogue/presets.h"
#include "core/diffusion/checkpoint_import.h"
#include "core/storage/safetensors.h"
#include "widgets/attention/attention_view.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/list_table.h"
#include "widgets/images/to_qimage.h"

#include <QSpinBox>

namespace vitrine {
namespace {

const QString tensorFilter = "Tensors (*.safetensors)";

class CheckpointPage : public QWidget {
public:
    CheckpointPage(Workspace& workspace, const Path& checkpoint,
                   std::vector<CheckpointBlock> blocks)
        : m_workspace(workspace), m_blocks(std::move(blocks)),
          m_request{.checkpoint = checkpoint, .block = {}, .maps = BlockRequest::Maps::AsPictures},
          m_list(new ListTable("Blocks", {"Block", "Channels", "Heads", "Context"})),
          m_heads(named(new QSpinBox, "Heads",
                        "With auto, those of the Stable Diffusion that has such a block.")),
          m_headsNote(named(mutedLabel(), "Heads used")),
          m_save(button("Save output…", "Save the block's output as the tensor out.")),
          m_view(new AttentionView), m_messages(new MessageBar)
    {
        QList<QStringList> rows;
        for (const auto& block : m_blocks) {
            rows.append({qt(block.prefix), QString::number(block.channels),
                         QString::number(block.heads), QString::number(block.contextWidth)});
        }
        m_list->setTextElideMode(Qt::ElideLeft);
        m_list->setRows(rows);
        m_list->setCurrentRow(0);
        m_heads->setRange(0, 1024);
        m_heads->setSpecialValueText("auto");
        m_heads->setKeyboardTracking(false);
        auto* inputs = button("Choose inputs…", "A safetensors file with the tensors x and cond.");
        auto* left = column({headingLabel(qt(checkpoint.filename().string()), 1.25),
                             {m_list, 1},
                             m_headsNote,
                             row({new QLabel("Heads"), m_heads, Cell::space(), inputs, m_save})});
        auto* right = column({mutedLabel("Where the first image of x attends in the chosen block. "
                                         "Point at it to pick a pixel."),
                              {m_view, 1}});
        setLayout(flush(column({{panel(row({{left, 1}, {right, 2}})), 1}, m_messages})));
        showNothing("Choose inputs: x as [batch, channels, height, width], and cond as [batch, "
                    "tokens, context].");

        connect(m_list, &ListTable::currentRowChanged, this, [this] { run(); });
        connect(m_heads, &QSpinBox::valueChanged, this, [this] { run(); });
        connect(inputs, &QPushButton::clicked, this, [this] {
            askWhatToOpen(this, "Choose inputs", tensorFilter, [this](const QString& path) {
                m_request.inputs = path.toStdString();
                run();
            });
        });
        connect(m_save, &QPushButton::clicked, this, [this] {
            exportFile(*m_messages, "out.safetensors", tensorFilter, [this](const auto& path) {
                requireApartFrom(m_request, path);
                writeFile(path, encodeSafetensors(m_output));
            });
        });
        connect(m_view, &AttentionView::costsRequested, this, [this] {
            inBackground(m_workspace.worker(), this, &measureAttentionCosts,
                         std::bind_front(&AttentionView::setCosts, m_view),
                         std::bind_front(&MessageBar::showError, m_messages));
        });
    }

private:
    void showNothing(const QString& reason)
    {
        m_view->setAbsent(reason);
        m_headsNote->clear();
        m_save->setEnabled(false);
    }

    void run()
    {
        if (m_request.inputs.empty()) {
            return;
        }
        m_request.block = m_blocks.at(m_list->currentRow()).prefix;
        m_request.heads = m_heads->value() > 0 ? std::optional(m_heads->value()) : std::nullopt;
        m_request.device = m_workspace.device();
        showNothing("Running the block…");
        std::exchange(m_stale, {}).request_stop();
        const auto stale = m_stale.get_token();
        inBackground(
            m_workspace.worker(), this,
            [request = m_request, stale] {
                return stale.stop_requested() ? BlockResult() : runBlock(request);
            },
            [this, stale](const BlockResult& result) {
                if (!stale.stop_requested()) {
                    m_output = result.tensors;
                    m_headsNote->setText(qt(result.headsNote));
                    m_view->setPictures(result.pictures, toQImage(result.backdrop, 0));
                    m_save->setEnabled(true);
                }
            },
            [this, stale](const QString& error) {
                if (!stale.stop_requested()) {
                    showNothing(error);
                }
            });
    }

    Workspace& m_workspace;
    std::vector<CheckpointBlock> m_blocks;
    BlockRequest m_request;
    std::stop_source m_stale;
    Arrays m_output;
    ListTable* m_list;
    QSpinBox* m_heads;
    QLabel* m_headsNote;
    QPushButton* m_save;
    AttentionView* m_view;
    MessageBar* m_messages;
};

void openAsRun(Workspace& workspace, const Path& checkpoint)
{
    const auto account = std::make_shared<std::string>();
    auto& page = workspace.addRun(
        [checkpoint, account](Device device) {
            auto imported = importCheckpoint(catalogue(), checkpoint, device);
            *account = imported.account;
            return std::move(imported.run);
        },
        qt(checkpoint.stem().string()));
    // The page's own bar is soon taken by the progress of the first samples.
    auto* note = named(new MessageBar, "Import note");
    page.layout()->addWidget(note);
    QObject::connect(note, &MessageBar::dismissed, note, &QWidget::hide);
    QObject::connect(&page.document(), &RunDocument::opened, note,
                     [note, account] { note->showNotice(qt(*account)); });
}

} // namespace

void openCheckpoint(Workspace& workspace, const Path& checkpoint)
{
    if (!isBlockCheckpoint(checkpoint)) {
        openAsRun(workspace, checkpoint);
        return;
    }
    workspace.addPage(new CheckpointPage(workspace, checkpoint, transformerBlocksIn(checkpoint)),
                      "attention", qt(checkpoint.stem().string()),
                      qt(absolute(checkpoint).string()));
}

} // namespace vitrine
