#include "app/window/question.h"

#include <QPushButton>

namespace vitrine {

void offerChoices(QWidget* parent, const QString& title, const QString& text,
                  const std::vector<Choice>& choices)
{
    auto* box = new QMessageBox(QMessageBox::Question, title, text, QMessageBox::Cancel, parent);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setDefaultButton(QMessageBox::Cancel);
    for (const auto& choice : choices) {
        auto* button = box->addButton(choice.text, choice.role);
        // Queued, so that this box has gone before a choice opens another.
        QObject::connect(button, &QPushButton::clicked, parent, choice.act, Qt::QueuedConnection);
        if (choice.role == QMessageBox::AcceptRole) {
            box->setDefaultButton(button);
        }
    }
    box->open();
}

} // namespace vitrine
