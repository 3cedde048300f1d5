#pragma once

#include "core/discovery/evidence.h"
#include "core/discovery/form_fit.h"

namespace vitrine {

/// Fits a form to every training row and snaps what the evidence allows.
Fitted finished(const Form& form, const Evidence& evidence, const Sample& allRows);

/// Nothing if the form is undefined on some row.
std::optional<Candidate> candidateOf(const Fitted& fit, const Evidence& evidence);

/// Each constant with its standard error, and each snapped one with its free value.
std::vector<ConstantReport> constantsOf(const Fitted& fit, const Evidence& evidence,
                                        const Sample& allRows);

/// Fits the names in a formula that are not columns. Throws if it cannot be made to hold on the
/// rows.
Candidate fitTypedFormula(const std::string& formula, const Evidence& evidence);

} // namespace vitrine
