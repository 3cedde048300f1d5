#pragma once

#include <QComboBox>
#include <QGridLayout>
#include <QListWidget>

namespace vitrine {

struct ExampleCard {
    QString section;
    QString title;
    QString description;
    QString icon;
};

/// What the window opens on: examples that run with one click, the user's own data, recent runs.
class StartPage : public QWidget {
    Q_OBJECT
public:
    /// `imageSets` are the titles of the built-in sets.
    StartPage(const std::vector<ExampleCard>& cards, const QStringList& imageSets);

    /// Selects one of the built-in sets by its place, or adds and selects a folder.
    void selectImageSet(int index);
    void selectImageFolder(const QString& title);
    void setRecentRuns(const QStringList& paths);

signals:
    void exampleRequested(int index);
    void imageSetRequested(int index);
    void imageFolderRequested();
    void openRequested();
    void fileRequested(const QString& path);

private:
    QLayout* cardSections(const std::vector<ExampleCard>& cards);

    int m_builtInSets;
    QComboBox* m_images;
    QListWidget* m_recent;
    QWidget* m_recentSection;
};

} // namespace vitrine
