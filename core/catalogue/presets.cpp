#include "core/catalogue/presets.h"

#include "core/alignment/alignment_kinds.h"
#include "core/classifier/classifier_kinds.h"
#include "core/diffusion/diffusion_kinds.h"
#include "core/formula_model/formula_kind.h"
#include "core/table_models/table_kinds.h"

namespace vitrine {

const Catalogue& catalogue()
{
    static const Catalogue all({
        {"conv-mlp",
         "Two convolutions, then an ordinary two-layer network",
         &mlpClassifierKind(),
         {{"lr", "0.01"}}},
        {"conv-kan", "Two convolutions, then a KAN whose grids follow its inputs",
         &kanClassifierKind()},
        {"conv-kan-fixed-grid",
         "conv-kan with grids that stay on [-1, 1]",
         &kanClassifierKind(),
         {{"grid_update_every", "0"}}},
        {"conv-kan-sparse",
         "conv-kan with a penalty that silences needless edges",
         &kanClassifierKind(),
         {{"lambda", "0.003"}}},
        {"kan",
         "A KAN straight on the pixels",
         &kanClassifierKind(),
         {{"convolutions", "false"}, {"hidden", "32"}, {"lr", "0.003"}, {"grid_range", "0,1"}}},
        {"mlp",
         "An ordinary network straight on the pixels",
         &mlpClassifierKind(),
         {{"convolutions", "false"}, {"hidden", "128"}, {"lr", "0.003"}}},
        {"kan",
         "On a table, a KAN that sizes itself",
         &tableKanKind(),
         {{"grid", "auto"},
          {"base", "identity"},
          {"tails", "linear"},
          {"grid_range", "-2,2"},
          {"grid_update_every", "0"},
          {"grid_evenness", "0.5"}}},
        {"mlp", "On a table, an ordinary network, for comparison", &tableMlpKind()},
        {"formula", "On a table, a search for a short formula, and fits of your own",
         &formulaKind()},
        {"diffusion", "A compact class-conditional U-Net that learns to draw images",
         &compactDiffusionKind()},

        {"diffusion-reference",
         "The U-Net of diffusion_mnist with its own recipe, which takes hours on a CPU",
         &referenceDiffusionKind(),
         {{"steps", "22700"},
          {"batch", "256"},
          {"attention", "linear"},
          {"lr", "0.0002"},
          {"lr_schedule", "drop"},
          {"adam_beta2", "0.999"},
          {"average", "0"},
          {"schedule", "linear"},
          {"beta_end", "0.01"},
          {"prediction", "noise"},
          {"label_dropout", "0"},
          {"focus", "false"},
          {"sampler", "ddpm"},
          {"sample_steps", "1000"},
          {"guidance", "1"},
          {"clip", "false"},
          {"variance", "large"}}},
        {"align-embedding", "From odd-one-out judgements alone, features for each item",
         &embeddingAlignmentKind()},
        {"align-features", "A linear map that brings given features nearer to such judgements",
         &featureAlignmentKind()},
        {"align-classifier", "An image classifier, fine-tuned to such judgements",
         &classifierAlignmentKind()},
    });
    return all;
}

} // namespace vitrine
