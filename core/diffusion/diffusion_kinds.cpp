#include "core/diffusion/diffusion_kinds.h"

#include "core/diffusion/compact_unet.h"
#include "core/diffusion/diffusion_model.h"
#include "core/diffusion/reference_unet.h"

namespace vitrine {
namespace {

std::unique_ptr<Model> makeCompact(ModelSetup setup, const ModelState* saved)
{
    const CompactUnetOptions unet(setup.settings);
    return std::make_unique<DiffusionModel>(std::move(setup), saved,
                                            std::bind_front(makeCompactUnet, unet), unet.muonRate);
}

std::unique_ptr<Model> makeReference(ModelSetup setup, const ModelState* saved)
{
    const UnetOptions unet(setup.settings);
    return std::make_unique<DiffusionModel>(std::move(setup), saved,
                                            std::bind_front(makeReferenceUnet, unet));
}

} // namespace

const ModelKind& compactDiffusionKind()
{
    static const ModelKind kind{DataKind::Images,
                                joined({DiffusionOptions::settings(), UnetOptions::settings(),
                                        CompactUnetOptions::settings()}),
                                makeCompact};
    return kind;
}

const ModelKind& referenceDiffusionKind()
{
    static const ModelKind kind{DataKind::Images,
                                joined({DiffusionOptions::settings(), UnetOptions::settings()}),
                                makeReference};
    return kind;
}

} // namespace vitrine
