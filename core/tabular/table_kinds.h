#pragma once

#include "core/training/model.h"

namespace vitrine {

const ModelKind& tableKanKind();
const ModelKind& tableMlpKind();

} // namespace vitrine
