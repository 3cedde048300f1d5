#pragma once

#include <QMessageBox>

namespace vitrine {

struct Choice {
    QString text;
    QMessageBox::ButtonRole role;
    std::function<void()> act;
};

/// Returns at once. Cancel is on offer too. Enter never takes a destructive choice.
void offerChoices(QWidget* parent, const QString& title, const QString& text,
                  const std::vector<Choice>& choices);

} // namespace vitrine
