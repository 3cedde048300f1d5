#pragma once

#include "core/storage/files.h"

#include <QStandardPaths>

namespace vitrine {

/// Where Vitrine keeps one kind of the user's files, such as ~/.local/share/vitrine/`name`.
inline Path appFolder(const char* name)
{
    const auto all = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation);
    return Path(all.toStdString()) / "vitrine" / name;
}

} // namespace vitrine
