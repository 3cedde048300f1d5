#pragma once

#include "core/run/model.h"

namespace vitrine {

const ModelKind& compactDiffusionKind();

const ModelKind& referenceDiffusionKind();

} // namespace vitrine
