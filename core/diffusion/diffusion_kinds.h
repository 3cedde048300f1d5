#pragma once

#include "core/training/model.h"

namespace vitrine {

const ModelKind& compactDiffusionKind();

const ModelKind& referenceDiffusionKind();

} // namespace vitrine
