#pragma once

#include "core/run/model.h"

/// A run of these kinds has a file of judgements as its data.
namespace vitrine {

const ModelKind& embeddingAlignmentKind();
const ModelKind& featureAlignmentKind();
const ModelKind& classifierAlignmentKind();

} // namespace vitrine
