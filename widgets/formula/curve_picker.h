#pragma once

#include "core/curves/named_curves.h"

#include <QLineEdit>
#include <QListWidget>

namespace vitrine {

/// The named curves with their equations, under a field that searches their names and uses.
class CurvePicker : public QWidget {
    Q_OBJECT
public:
    CurvePicker();

    /// Null if none is selected.
    const NamedCurve* current() const;
    /// One of namedCurves(), or null for none.
    void setCurrent(const NamedCurve* curve);

signals:
    void currentChanged();
    /// By Enter or a double click.
    void activated();

private:
    void filter(const QString& words);

    QLineEdit* m_search;
    QListWidget* m_list;
};

} // namespace vitrine
