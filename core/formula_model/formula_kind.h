#pragma once

#include "core/run/model.h"

namespace vitrine {

const ModelKind& formulaKind();

} // namespace vitrine
