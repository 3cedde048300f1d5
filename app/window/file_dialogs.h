#pragma once

#include "widgets/common/message_bar.h"

/// These return at once, and call `then` if the user chooses something.
namespace vitrine {

using PathHandler = std::function<void(const QString& path)>;

bool isReadOnly(const QString& path);
/// `reason` ends a sentence about the file, such as "is read-only".
void askBeforeReplacing(QWidget* parent, const QString& path, const QString& reason,
                        const std::function<void()>& replace,
                        const std::function<void()>& saveElsewhere);

/// `filters` is like "PNG image (*.png);;PDF (*.pdf)". A name without an extension gets the
/// filter's. It asks again before a read-only file is replaced.
void askWhereToSave(QWidget* parent, const QString& title, const QString& name,
                    const QString& filters, const PathHandler& then);
void askWhatToOpen(QWidget* parent, const QString& title, const QString& filters,
                   const PathHandler& then);
void askForFolder(QWidget* parent, const QString& title, const PathHandler& then);

/// Asks, calls `write` with the path, and says on the bar how that went.
void exportFile(MessageBar& messages, const QString& name, const QString& filters,
                const std::function<void(const std::string& path)>& write);

} // namespace vitrine
