#pragma once

#include <QLabel>
#include <QListWidget>

#include <optional>

namespace vitrine {

/// A file's raw lines, in which the user clicks the header and then the first row of data.
class LinePicker : public QWidget {
    Q_OBJECT
public:
    LinePicker();

    /// The two lines are those in use, or 0.
    void setLines(const std::vector<std::string>& lines, int headerLine, int firstLine);

signals:
    /// `headerLine` is 0 if the table has no header.
    void picked(int headerLine, int firstLine);
    void cancelled();

private:
    void pick(int line);
    void setHeader(std::optional<int> line);
    void mark(int line);

    QLabel* m_prompt;
    QListWidget* m_lines;
    std::optional<int> m_header;
};

} // namespace vitrine
