#pragma once

#include "app/io/download.h"
#include "app/window/workspace.h"
#include "widgets/run/start_page.h"

namespace vitrine {

/// Runs the start page: its examples, the choice of images, and the list of recent runs.
class Home : public QWidget {
    Q_OBJECT
public:
    explicit Home(Workspace& workspace);

    /// Opens a run, or takes up data, whichever the path holds.
    void open(const QString& path);
    /// One of Workspace::addresses(). A file that has gone is passed over.
    void reopen(const QString& address);
    void askWhatToOpen();
    /// Opens the cells on the clipboard as a table.
    void paste();

private:
    void chooseSet(int index);
    void chooseImages(const DataSpec& images);
    void showError(const std::exception& error);
    void showChoice();
    void startExample(int index);
    void endDownload();
    void remember(const QString& path);

    Workspace& m_workspace;
    StartPage* m_page;
    MessageBar* m_messages;
    DataSpec m_images;
    QPointer<Download> m_download;
    std::optional<int> m_waitingExample; ///< clicked while its images were still downloading
};

} // namespace vitrine
