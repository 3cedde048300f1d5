#pragma once

#include "core/settings/settings.h"

#include <QFormLayout>
#include <QLabel>
#include <QWidget>

namespace vitrine {

/// An editor for each setting, with the rare ones folded away. A value that a setting does not
/// accept is explained beside it and goes no further.
class SettingsForm : public QWidget {
    Q_OBJECT
public:
    enum class Subject { Model, Data };

    /// Shows those of the settings that are about `subject`.
    SettingsForm(const SettingSpecs& specs, Subject subject);

    /// Leaves alone a field that the user is typing in.
    void setValues(const SettingValues& values);

signals:
    void changeRequested(const std::string& key, const std::string& value);

private:
    void addEditor(const SettingSpec& spec, QFormLayout& form);

    std::map<std::string, std::function<void(const QString&)>> m_show;
    SettingValues m_values;
};

} // namespace vitrine
