#pragma once

#include "core/storage/files.h"
#include "core/storage/json.h"

#include <QFloat16>
#include <QStringList>

namespace vitrine {

struct Outcome {
    int status = -1;
    QString out;
    QString err;

    /// Standard output, parsed. Throws with standard error if the program failed.
    Json json() const;
};

/// Runs a program in `folder`, without a display, and with the built `vitrine` on its PATH.
Outcome runProgram(const Path& folder, const QString& program, const QStringList& arguments,
                   const QByteArray& input = {});

/// `arguments` is split at spaces, except inside double quotes.
Outcome runVitrine(const Path& folder, const QString& arguments, const QByteArray& input = {});

} // namespace vitrine
