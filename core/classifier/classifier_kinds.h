#pragma once

#include "core/training/model.h"

namespace vitrine {

const ModelKind& mlpClassifierKind();
const ModelKind& kanClassifierKind();

} // namespace vitrine
