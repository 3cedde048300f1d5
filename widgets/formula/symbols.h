#pragma once

#include <QString>

namespace vitrine {

struct Symbol {
    QString base;
    QString subscript = {};

    bool operator==(const Symbol&) const = default;
};

/// A name as it is typeset: sigma is σ, and x0, EC50, Vmax and k_off have subscripts.
Symbol symbolFor(const QString& name);

} // namespace vitrine
