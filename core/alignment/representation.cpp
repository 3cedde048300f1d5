#include "core/alignment/representation.h"

namespace vitrine {
namespace {

Tensor rowsOf(const Tensor& matrix, std::span<const int> items)
{
    return matrix.index_select(0, toIndices(items).to(matrix.device()));
}

class Embedding : public Representation {
public:
    Embedding(const ModelSetup& setup, int items, int dimensions, const UsedItems& judged,
              const ModelState* saved)
        : m_rowOf(items, 0)
    {
        requireMemory(40.0 * judged.items.size() * dimensions, "This embedding");
        for (int i = 0; i < std::ssize(judged.items); ++i) {
            m_rowOf[judged.items[i]] = i + 1;
        }
        const auto generator = torchGenerator(randomFor(setup.seed, Stream::Weights));
        m_start = (0.2 * at::rand({std::ssize(judged.items) + 1, dimensions}, generator))
                      .to(torchDevice(setup.device));
        m_start[0].zero_();
        m_firmness = (toIndices(judged.places) + 1).bincount().sqrt().to(m_start.options());
        m_rows = saved != nullptr
                     ? savedTensor(saved->arrays, name, m_start.sizes()).to(m_start.options())
                     : m_start.clone();
        m_rows.requires_grad_();
    }

    Tensor of(std::span<const int> items) const override { return rowsOf(m_rows, rowsFor(items)); }
    Tensor atStart(std::span<const int> items) const override
    {
        return rowsOf(m_start, rowsFor(items));
    }
    int itemCount() const override { return static_cast<int>(m_rowOf.size()); }
    NamedTensors parameters() const override { return {{name, m_rows}}; }
    /// The noise in an item's gradient grows as the root of its number of judgements. Weights that
    /// grow alike suit any amount of data, where a fixed one would flatten a small set to zero.
    Tensor anchorPenalty() const override { return m_rows.square().sum(1).dot(m_firmness); }
    bool hasOwnUnits() const override { return false; }
    void afterStep() override { m_rows.detach().relu_(); }
    void save(ModelState& state) const override { store(state.arrays, parameters()); }

private:
    static constexpr auto name = "embedding";

    std::vector<int> rowsFor(std::span<const int> items) const
    {
        std::vector<int> rows(items.size());
        std::ranges::transform(items, rows.begin(), [this](int item) { return m_rowOf[item]; });
        return rows;
    }

    std::vector<int> m_rowOf; ///< row 0 stands for every item that was not judged
    Tensor m_start;
    Tensor m_firmness;
    Tensor m_rows;
};

class LinearMap : public Representation {
public:
    LinearMap(const ModelSetup& setup, const Tensor& features, const ModelState* saved)
        : m_features(features.to(torchDevice(setup.device), at::kFloat))
    {
        const auto width = m_features.size(1);
        requireMemory(40.0 * width * width, "A map over this many features");
        m_change = Weights(arraysOf(saved), randomFor(0, Stream::Weights), m_features.options())
                       .constant(name, {width, width}, 0);
    }

    Tensor of(std::span<const int> items) const override
    {
        const auto x = atStart(items);
        return at::addmm(x, x, m_change);
    }

    Tensor atStart(std::span<const int> items) const override { return rowsOf(m_features, items); }
    int itemCount() const override { return static_cast<int>(m_features.size(0)); }
    NamedTensors parameters() const override { return {{name, m_change}}; }
    /// As a prior, this lets each entry vary by about 1 / √features.
    Tensor anchorPenalty() const override { return m_change.square().sum() * m_change.size(0); }

    void save(ModelState& state) const override
    {
        store(state.arrays, {{name, m_change}, {"features", m_features}});
    }

private:
    static constexpr auto name = "map_minus_identity";

    Tensor m_features;
    Tensor m_change;
};

} // namespace

std::unique_ptr<Representation> makeEmbedding(const ModelSetup& setup, int items, int dimensions,
                                              const UsedItems& judged, const ModelState* saved)
{
    return std::make_unique<Embedding>(setup, items, dimensions, judged, saved);
}

std::unique_ptr<Representation> makeLinearMap(const ModelSetup& setup, const Tensor& features,
                                              const ModelState* saved)
{
    return std::make_unique<LinearMap>(setup, features, saved);
}

} // namespace vitrine
