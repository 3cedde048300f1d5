#include "widgets/common/labels.h"

#include <QLocale>

namespace vitrine {

QStringList qt(const std::vector<std::string>& texts)
{
    QStringList list;
    for (const auto& text : texts) {
        list.append(qt(text));
    }
    return list;
}

QLabel* plainLabel(const QString& text, QPalette::ColorRole role)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setForegroundRole(role);
    label->setText(text);
    return label;
}

QLabel* mutedLabel(const QString& text)
{
    return plainLabel(text, QPalette::PlaceholderText);
}

QLabel* headingLabel(const QString& text, double scale)
{
    auto* label = plainLabel(text);
    QFont font;
    font.setBold(true);
    if (scale != 1) {
        font.setPointSizeF(font.pointSizeF() * scale);
    }
    label->setFont(font);
    return label;
}

QString asTooltip(const QString& text)
{
    return text.isEmpty() ? text : "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

QString asMenuText(QString text)
{
    return text.replace('&', "&&");
}

QString percentText(double fraction, int decimals)
{
    return QString::number(100 * fraction, 'f', decimals) + '%';
}

QString countText(qint64 count)
{
    return QLocale(QLocale::English).toString(count);
}

QString durationText(double seconds)
{
    if (seconds < 90) {
        return QString::number(seconds, 'f', seconds < 10 ? 1 : 0) + "\u00a0s";
    }
    return seconds < 5400 ? QString::number(seconds / 60, 'f', 0) + "\u00a0min"
                          : QString::number(seconds / 3600, 'f', 1) + "\u00a0h";
}

QString scoreName(const std::string& key)
{
    auto name = qt(key)
                    .replace('_', ' ')
                    .replace("rmse", "RMSE")
                    .replace("r2", "R²")
                    .replace("cross validated", "cross-validated");
    return name.left(1).toUpper() + name.mid(1);
}

bool isShare(const std::string& key)
{
    return key.find("accuracy") != std::string::npos || key.ends_with("agreement");
}

QString scoreText(const std::string& key, double value)
{
    return isShare(key)
               ? percentText(value)
               : QString::number(value, 'g', key.find("_r2") != key.npos && value > 0.999 ? 7 : 4);
}

int em(const QWidget* widget)
{
    return widget->fontMetrics().height();
}

QString scoresText(const std::map<std::string, double>& scores, const QString& separator)
{
    QStringList texts;
    for (const auto& [key, value] : scores) {
        if (key != "loss" && !key.starts_with("train") && !key.starts_with("validation")) {
            texts.append(scoreName(key) + ' ' + scoreText(key, value));
        }
    }
    return texts.join(separator);
}

} // namespace vitrine
