#pragma once

#include "core/run/model.h"

namespace vitrine {

const ModelKind& mlpClassifierKind();
const ModelKind& kanClassifierKind();

} // namespace vitrine
