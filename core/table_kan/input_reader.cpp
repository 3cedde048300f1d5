#include "core/table_kan/input_reader.h"

namespace vitrine {

InputReader::InputReader(const KanNetwork& network, const Encoding& encoding, Levels levels)
    : m_encoding(&encoding), m_uses(encoding.inputs.size())
{
    const auto& layer = network.layers.front();
    const auto owners = encoding.featureInputs();
    const bool looksUp = levels != Levels::Evaluated && layer.shape.base != BaseFunction::Zero;
    const int mostEvaluated = levels == Levels::LookedUpIfMany ? fewLevels : 1;
    for (int i = 0; i < layer.inputs(); ++i) {
        const int owner = owners[network.sources[i]];
        const auto feature = static_cast<int>(
            network.sources[i] - (std::ranges::lower_bound(owners, owner) - owners.begin()));
        auto& [evaluated, lookedUp] = m_uses[owner];
        lookedUp.resize(encoding.inputs[owner].featureCount(), -1);
        if (looksUp && std::ssize(lookedUp) > mostEvaluated && lookedUp[feature] < 0 &&
            layer.hasBaseOnly(i)) {
            lookedUp[feature] = i;
        } else {
            evaluated.emplace_back(feature, m_evaluated.size());
            m_evaluated.push_back(i);
        }
    }
}

NetworkInputs InputReader::read(const Matrix& values) const
{
    NetworkInputs inputs{m_evaluated, Matrix(values.rows, static_cast<int>(m_evaluated.size()))};
    for (int r = 0; r < values.rows; ++r) {
        for (int i = 0; i < values.columns; ++i) {
            const auto& coding = m_encoding->inputs[i];
            const auto& [evaluated, lookedUp] = m_uses[i];
            if (!coding.isCategory()) {
                for (const auto& [feature, column] : evaluated) {
                    coding.encode(values(r, i), &inputs.x(r, column));
                }
                continue;
            }
            const int own = coding.indicatorOf(values(r, i));
            for (const auto& [feature, column] : evaluated) {
                inputs.x(r, column) = feature == own ? 1 : 0;
            }
            if (own >= 0 && own < std::ssize(lookedUp) && lookedUp[own] >= 0) {
                inputs.ones.push_back({r, lookedUp[own]});
            }
        }
    }
    return inputs;
}

} // namespace vitrine
