#pragma once

#include <QLabel>

#include <map>
#include <string>

/// Text for people to read. Users' own text is never taken for markup.
namespace vitrine {

inline QString qt(const std::string& text)
{
    return QString::fromStdString(text);
}
QStringList qt(const std::vector<std::string>& texts);

/// A wrapping label of plain text.
QLabel* plainLabel(const QString& text = {}, QPalette::ColorRole role = QPalette::WindowText);
QLabel* mutedLabel(const QString& text = {});
QLabel* headingLabel(const QString& text, double scale = 1);

/// Qt guesses whether a tooltip is markup, and takes & in a tab or a menu for a shortcut.
QString asTooltip(const QString& text);
QString asMenuText(QString text);

QString percentText(double fraction, int decimals = 2);
QString countText(qint64 count);
QString durationText(double seconds);
/// "test_accuracy" → "Test accuracy"
QString scoreName(const std::string& key);
QString scoreText(const std::string& key, double value);
/// Those of the scores that come from rows that did not steer training.
QString scoresText(const std::map<std::string, double>& scores, const QString& separator);
/// Whether a score is a share, to be shown in percent.
bool isShare(const std::string& key);

/// The height of a line of text: the unit of every size in the window.
int em(const QWidget* widget);

} // namespace vitrine
