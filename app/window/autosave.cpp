#include "app/window/autosave.h"

#include "app/window/workspace.h"

#include <QMessageBox>

namespace vitrine {

Autosave::Autosave(RunPage& page, Worker& worker, std::shared_ptr<RecoveryFile> recovered)
    : QObject(&page), m_page(page), m_worker(worker),
      m_file(recovered ? std::move(recovered) : RecoveryFile::create(page.document().title()))
{
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &Autosave::keep);
    connect(&page.document(), &RunDocument::changed, this, &Autosave::noteChange);
}

Autosave::~Autosave()
{
    discard();
}

void Autosave::noteChange()
{
    const auto& document = m_page.document();
    if (!document.hasUnsavedWork()) {
        m_timer.stop();
        discard();
    } else if (!m_timer.isActive() && m_keptRevision != document.snapshot()->revision) {
        const bool later = m_keptRevision && document.isQueued();
        m_timer.start(
            qRound(1000 * (later ? RecoveryFile::laterSeconds : RecoveryFile::firstSeconds)));
        m_answerable = true;
    }
}

void Autosave::keep()
{
    m_keptRevision = m_page.document().snapshot()->revision;
    m_page.document().ask(
        this,
        [file = m_file](const Run& run) {
            file->keep(run);
            return true;
        },
        [](bool) {},
        [this](const QString& error) {
            if (!std::exchange(m_complained, true)) {
                m_page.messages().showError("Autosave failed, so save the run yourself. " + error);
            }
        });
}

void Autosave::discard()
{
    m_keptRevision.reset();
    if (std::exchange(m_answerable, false)) {
        inBackground(m_worker, [file = m_file] { file->discard(); });
    }
}

void offerRecovery(Workspace& workspace)
{
    const auto files = RecoveryFile::abandoned();
    QStringList titles;
    for (const auto& file : files) {
        titles.append(file->title());
    }
    if (files.empty()) {
        return;
    }
    auto* box =
        new QMessageBox(QMessageBox::Question, "Recover unsaved work",
                        "Vitrine ended before these runs were saved:\n\n" +
                            titles.mid(0, 12).join('\n') + (titles.size() > 12 ? "\n…" : ""),
                        QMessageBox::Open | QMessageBox::Discard | QMessageBox::Cancel, &workspace);
    box->button(QMessageBox::Open)->setText("Recover");
    box->button(QMessageBox::Cancel)->setText("Ask next time");
    box->setDefaultButton(QMessageBox::Open);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(box, &QMessageBox::finished, box, [&workspace, files](int choice) {
        for (const auto& file : files) {
            if (choice == QMessageBox::Open) {
                workspace.recover(file);
            } else if (choice == QMessageBox::Discard) {
                file->discard();
            }
        }
    });
    box->open();
}

} // namespace vitrine
