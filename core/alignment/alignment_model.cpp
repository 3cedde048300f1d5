#include "core/alignment/alignment_model.h"

#include "core/alignment/triplet_file.h"
#include "core/alignment/triplet_similarity.h"
#include "core/sources/image_source.h"

namespace vitrine {
namespace {

constexpr auto temperatureName = "log_temperature";

Array arrayOf(const Triplets& triplets)
{
    return {ElementType::I32, {std::ssize(triplets), 3}, std::string(bytesOf(triplets))};
}

Triplets tripletsIn(const Array& array)
{
    const auto indices = viewOf(array);
    if (array.type != ElementType::I32 || indices.dim() != 2 || indices.size(1) != 3 ||
        indices.numel() == 0 || indices.min().item<int>() < 0 ||
        indices.max().item<int>() >= maxItems) {
        throw Error("Its judgements are invalid.");
    }
    Triplets triplets(indices.size(0));
    std::memcpy(triplets.data(), array.bytes.data(), array.bytes.size());
    return triplets;
}

/// Ties count as wrong.
double agreementOf(const Tensor& similarities)
{
    const auto best = similarities.narrow(1, 1, 2).amax(1);
    return (similarities.select(1, 0) > best).to(at::kDouble).mean().item<double>();
}

} // namespace

AlignmentParts firstParts(const ModelSetup& setup, const ModelState* saved)
{
    AlignmentParts parts{AlignmentOptions(setup.settings)};
    if (saved != nullptr) {
        parts.judgements = {tripletsIn(arrayNamed(saved->arrays, "judgements.train")),
                            tripletsIn(arrayNamed(saved->arrays, "judgements.test"))};
        parts.fingerprint = saved->structure.at("fingerprint");
        saved->structure.at("names").get_to(parts.names);
        parts.reading = storedReading(saved->structure);
    }
    return parts;
}

AlignmentModel::AlignmentModel(ModelSetup setup, AlignmentParts parts, const ModelState* saved)
    : Model(std::move(setup)), m_parts(std::move(parts)),
      m_batches(static_cast<int>(m_parts.judgements.train.size()), m_parts.options.batch,
                this->setup().seed)
{
    const auto& [train, test] = m_parts.judgements;
    std::ranges::set_union(UsedItems(train).items, UsedItems(test).items,
                           std::back_inserter(m_used));
    m_bounds = {static_cast<int>(test.size()),
                saved != nullptr ? saved->structure.at("agreement_before").get<double>()
                                 : agreementOf(similarities(test, When::Before)),
                majorityCeiling(test)};

    double spread = 1;
    if (saved == nullptr && representation().hasOwnUnits()) {
        spread = similarities(someTraining(), When::Before).diff().abs().mean().item<double>();
    }
    m_logTemperature =
        Weights(arraysOf(saved), randomFor(0, Stream::Weights), optionsOn(this->setup().device))
            .constant(temperatureName, {}, spread > 0 ? -std::log(spread) : 0)
            .requires_grad_(representation().hasOwnUnits());
    auto parameters = representation().parameters();
    parameters[temperatureName] = m_logTemperature;
    m_optimiser = std::make_unique<Adam>(parameters, arraysOf(saved), Adam::Decay());
}

std::vector<std::string> AlignmentModel::sources() const
{
    auto all = Model::sources();
    const auto& options = m_parts.options;
    for (const auto& file : {options.features, options.names, options.model, options.images}) {
        if (!file.empty()) {
            all.push_back(file);
        }
    }
    return all;
}

void AlignmentModel::relocate(RunSpec& spec, const std::string& source) const
{
    if (dataAt(source).kind == DataKind::Images) {
        spec.settings["images"] = source;
    } else if (source != spec.data.source) {
        if (checksum(bytesOf(readTriplets(source))) != m_parts.fingerprint) {
            throw Error("The judgements in {} are not the ones that this run was trained on. "
                        "Others need a new run.",
                        source);
        }
        spec.data.source = source;
    }
}

std::int64_t AlignmentModel::parameterCount() const
{
    return elementCount(representation().parameters());
}

std::int64_t AlignmentModel::defaultSteps() const
{
    constexpr int epochs = 10;
    constexpr std::int64_t least = 400;
    const int steps = m_parts.options.steps;
    return steps > 0 ? steps : std::max(least, epochs * stepsPerEpoch());
}

std::int64_t AlignmentModel::stepsBetweenScores() const
{
    return std::max<std::int64_t>(25, stepsPerEpoch() / 2);
}

StepResult AlignmentModel::trainStep(const StepPlace& place)
{
    const auto& train = m_parts.judgements.train;
    Triplets batch;
    for (const int row : m_batches.rowsAt(place.step)) {
        batch.push_back(train[row]);
    }
    const UsedItems used(batch);
    const auto logits =
        pairSimilarities(representation().of(used.items), used.places) * m_logTemperature.exp();
    // Transposed, the softmax runs along whole rows of memory.
    const auto loss = -logits.t().contiguous().log_softmax(0)[0].mean();
    auto total = loss + representation().anchorPenalty() *
                            (m_parts.options.anchor / static_cast<double>(train.size()));
    if (const auto other = m_parts.representation->otherLoss(place.step); other.defined()) {
        total = total + m_parts.options.classesWeight * other;
    }
    total.backward();
    m_optimiser->step(m_parts.options.rate * place.rateFactor);
    m_parts.representation->afterStep();
    return {loss.item<double>()};
}

Scores AlignmentModel::monitor()
{
    auto figures = scores();
    figures["train_agreement"] = agreementOf(similarities(someTraining(), When::Now));
    return figures;
}

Scores AlignmentModel::scores() const
{
    auto figures = representation().otherScores();
    figures["test_agreement"] = agreement();
    return figures;
}

double AlignmentModel::agreement() const
{
    return agreementOf(similarities(m_parts.judgements.test, When::Now));
}

Scores AlignmentModel::scoresOn(const DataSpec& data) const
{
    const int count = representation().itemCount();
    const auto test =
        readTriplets(data.source, {count, fmt::format("the run has {} items", count)});
    Scores figures{{"test_agreement", agreementOf(similarities(test, When::Now))}};
    if (const auto ceiling = majorityCeiling(test)) {
        figures["ceiling"] = *ceiling;
    }
    return figures;
}

ModelState AlignmentModel::state(Contents contents) const
{
    ModelState state{{{"names", m_parts.names},
                      {"fingerprint", m_parts.fingerprint},
                      {"agreement_before", m_bounds.before}},
                     {{"judgements.train", arrayOf(m_parts.judgements.train)},
                      {"judgements.test", arrayOf(m_parts.judgements.test)},
                      {temperatureName, toArray(m_logTemperature)}}};
    storeReading(state.structure, m_parts.reading);
    representation().save(state);
    if (contents == Contents::Everything) {
        m_optimiser->save(state.arrays);
    }
    return state;
}

Tensor AlignmentModel::rows(std::span<const int> items, When when) const
{
    const at::NoGradGuard noGrad;
    std::vector<Tensor> parts;
    forChunks(items, [&](std::span<const int> some) {
        parts.push_back(when == When::Now ? representation().of(some)
                                          : representation().atStart(some));
    });
    return at::cat(parts).cpu();
}

Tensor AlignmentModel::similarities(std::span<const Triplet> triplets, When when) const
{
    const UsedItems used(triplets);
    return pairSimilarities(rows(used.items, when), used.places);
}

std::span<const Triplet> AlignmentModel::someTraining() const
{
    // A new run shuffles them, so the first are a fair sample.
    const std::span train(m_parts.judgements.train);
    return train.first(std::min<std::size_t>(train.size(), 4096));
}

} // namespace vitrine
