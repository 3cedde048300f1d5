#include "app/window/judge_page.h"

#include "app/io/app_folder.h"
#include "app/window/background.h"
#include "app/window/file_dialogs.h"
#include "core/alignment/judgement_book.h"
#include "widgets/alignment/judge_view.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/theme.h"

#include <QFormLayout>
#include <QLineEdit>

namespace vitrine {
namespace {

class JudgePage : public QWidget {
public:
    JudgePage(Workspace& workspace, DataSpec images)
        : m_workspace(workspace), m_images(std::move(images)), m_view(new JudgeView),
          m_messages(new MessageBar)
    {
        setLayout(flush(column({{panel(row({{m_view, 1}, starters()})), 1}, m_messages})));
        inBackground(
            workspace.worker(), this,
            [source = m_images.source] {
                const Path folder = appFolder("judgements");
                return std::make_shared<JudgementBook>(folder, imagesToJudge(folder, source));
            },
            [this](const std::shared_ptr<JudgementBook>& book) {
                m_book = book;
                change([] {});
            },
            std::bind_front(&MessageBar::showError, m_messages));

        connect(m_view, &JudgeView::oddOneChosen, this,
                [this](int place) { change([&] { m_book->answer(place); }); });
        connect(m_view, &JudgeView::undoRequested, this,
                [this] { change([&] { m_book->undo(); }); });
        connect(m_view, &JudgeView::importRequested, this, [this] {
            askWhatToOpen(this, "Import judgements", {}, [this](const QString& path) {
                change([&] { m_book->importFrom(path.toStdString()); });
            });
        });
        connect(m_view, &JudgeView::exportRequested, this, [this] {
            exportFile(*m_messages, "judgements.txt", "Text (*.txt)", [this](const auto& path) {
                requireApartFrom(m_images, path);
                writeFile(path, tripletsText(m_book->judgements()));
            });
        });
    }

private:
    QWidget* starters()
    {
        auto* form = new QFormLayout;
        const auto heading = [&](const QString& title, const QString& text) {
            form->addItem(new QSpacerItem(0, form->isEmpty() ? 0 : em(this)));
            form->addRow(headingLabel(title));
            form->addRow(mutedLabel(text));
        };
        heading("Align a model", "Use your judgements, or a file of other people's.");
        addFile(*form, "triplets", "Judgements", "Yours, of these images");
        addFile(*form, "test", "Test judgements", "Some of the above");
        addFile(*form, "names", "Item names", "None");
        heading("From judgements alone", "Each item gets features of its own.");
        addStarter(*form, "Learn an embedding", "align-embedding", {});
        heading("From any model's features", "A linear map adjusts a table or .npy file.");
        addFile(*form, "features", "Features", "A row for each item");
        addStarter(*form, "Align the features", "align-features", "features");
        heading("From a classifier", "It learns to agree, and still classifies.");
        addFile(*form, "model", "Classifier run", "A new conv-kan");
        addStarter(*form, "Fine-tune the classifier", "align-classifier", "model");
        auto* side = scrolling(panel(form));
        side->setFixedWidth(25 * em(this));
        return side;
    }

    void addFile(QFormLayout& form, const std::string& key, const QString& label,
                 const QString& ifEmpty)
    {
        auto* field = m_files[key] =
            named(new QLineEdit, label, "A file. If empty: " + ifEmpty + '.');
        field->setPlaceholderText(ifEmpty);
        connect(field->addAction(icon("open"), QLineEdit::TrailingPosition), &QAction::triggered,
                this, [=, this] {
                    askWhatToOpen(this, label, {}, std::bind_front(&QLineEdit::setText, field));
                });
        form.addRow(label, field);
    }

    void addStarter(QFormLayout& form, const QString& text, const std::string& preset,
                    const std::string& extraFile)
    {
        auto* starter = button(text, "Start the run in a new tab.");
        starter->setIcon(accentIcon("play"));
        connect(starter, &QPushButton::clicked, this,
                [=, this] { attempt([&] { start(preset, extraFile); }); });
        form.addRow(starter);
    }

    std::string file(const std::string& key) const
    {
        const auto typed = m_files.at(key)->text().trimmed().toStdString();
        return typed.empty() ? typed : dataAt(typed).source;
    }

    void start(const std::string& preset, const std::string& extraFile)
    {
        RunSpec spec{preset,
                     {file("triplets"), DataKind::Table},
                     {{"test", file("test")}, {"names", file("names")}}};
        if (!extraFile.empty()) {
            spec.settings[extraFile] = file(extraFile);
        }
        if (extraFile == "features" && file(extraFile).empty()) {
            throw Error("Choose a file of features first.");
        }
        const bool own = spec.data.source.empty();
        if (own && (!m_book || m_book->judgements().size() < 5)) {
            throw Error("Make at least five judgements first, or choose a file of them.");
        }
        if (own) {
            spec.data.source = m_book->file().string();
        }
        if (own || (extraFile == "model" && file(extraFile).empty())) {
            spec.settings["images"] = m_images.source;
        }
        m_workspace.newRun(spec, qt(preset)).document().toggleTraining();
    }

    void attempt(const std::function<void()>& action)
    {
        m_messages->clear();
        try {
            action();
        } catch (const std::exception& error) {
            m_messages->showError(asError(error).what());
        }
    }

    void change(const std::function<void()>& action)
    {
        attempt(action);
        m_view->setQuestion(m_book->images().items(m_book->question()),
                            std::ssize(m_book->judgements()), m_book->canUndo());
    }

    Workspace& m_workspace;
    DataSpec m_images;
    std::shared_ptr<JudgementBook> m_book; ///< null until the images have been read
    std::map<std::string, QLineEdit*> m_files;
    JudgeView* m_view;
    MessageBar* m_messages;
};

} // namespace

void openJudging(Workspace& workspace, const DataSpec& images)
{
    workspace.addPage(new JudgePage(workspace, images), "odd",
                      "Judge " + qt(sourceTitle(images.source)),
                      judgingAddress + qt(images.source));
}

} // namespace vitrine
