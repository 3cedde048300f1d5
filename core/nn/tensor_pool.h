#pragma once

/// Each training step frees and asks again for the same large tensors. malloc would hand them back
/// to the system, and the next step would fault in every page anew, so they are pooled instead.
namespace vitrine {

void installTensorPool();
/// Gives back to the system what the pool holds.
void emptyTensorPool();

} // namespace vitrine
