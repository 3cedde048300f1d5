#pragma once

#include "core/formula/notation.h"

namespace vitrine {

/// The phrases in which Python and C differ. Those after the helpers are format strings.
struct Dialect {
    Language language;
    const char* preamble;
    const char* basicHelpers;
    const char* levelHelper;
    const char* networkHelpers;
    /// Arithmetic as evaluate() does it, where the language's own differs.
    const char* formulaHelpers;
    const char* splineHelper;
    const char* siluHelper;
    const char* array;           ///< name, values
    const char* textArray;       ///< name, texts that each end in a comma
    const char* guardedFunction; ///< name, low, high, least size of the argument, body
    const char* numberParameter;
    const char* textParameter;
    const char* assignment;     ///< name, value
    const char* oneOutput;      ///< parameters, body, value
    const char* severalOutputs; ///< parameters, body, values, count
    const char* classOutput;    ///< parameters, body, scores, count, quoted classes
    const char* comment;
};

const Dialect& dialectOf(Language language);

} // namespace vitrine
