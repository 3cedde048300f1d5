#pragma once

#include "core/run/model.h"

namespace vitrine {

const ModelKind& tableKanKind();
const ModelKind& tableMlpKind();

} // namespace vitrine
