#pragma once

/// 3 × 3 convolution with zero padding, by Winograd's F(2×2, 3×3) (Lavin and Gray 2016), which
/// needs 16 multiplications for four outputs instead of 36, or for wide layers by F(4×4, 3×3).
/// Images are [images, height, width, channels], and weights [3, 3, inputs, outputs].
namespace vitrine {

struct ConvolutionSize {
    int images = 0;
    int height = 0;
    int width = 0;
    int inputs = 0;
    int outputs = 0;
};

/// y = x ∗ weight + bias + addend. The addend, shaped as y, may be null.
void winogradForward(const ConvolutionSize& size, const float* x, const float* weight,
                     const float* bias, const float* addend, float* y);

void winogradInputGradient(const ConvolutionSize& size, const float* gradY, const float* weight,
                           float* gradX);

void winogradWeightGradient(const ConvolutionSize& size, const float* x, const float* gradY,
                            float* gradWeight, float* gradBias);

} // namespace vitrine
