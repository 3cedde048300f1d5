#pragma once

#include "app/window/run_document.h"
#include "widgets/common/message_bar.h"
#include "widgets/run/comparison_view.h"

#include <QTimer>

namespace vitrine {

/// Follows several open runs. A run that is closed drops out.
class ComparisonPage : public QWidget {
    Q_OBJECT
public:
    ComparisonPage(const QList<RunDocument*>& documents, const QString& explanation);

    QList<RunDocument*> documents() const;

signals:
    void runRequested(RunDocument* document);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void addSamples(RunDocument& document);
    void refresh();

    QList<QPointer<RunDocument>> m_documents;
    QList<QPointer<RunDocument>> m_shown; ///< in the order of the table's rows
    ComparisonView* m_view;
    MessageBar* m_messages;
    QTimer m_redraw;
};

} // namespace vitrine
