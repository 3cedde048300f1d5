#pragma once

#include "core/alignment/features.h"
#include "core/sources/images.h"

#include <array>
#include <optional>

namespace vitrine {

struct Item {
    int index = 0;
    std::string name;
    Images image = {}; ///< one, or none
};

/// What agreement on the test judgements is compared with.
struct AgreementBounds {
    int judgements = 0;
    double before = 0;
    std::optional<double> ceiling;
};

/// Items on the first two principal components of their features.
struct ItemMap {
    std::vector<Item> items;
    Matrix before; ///< [items, 2]
    Matrix after;
};

/// The items whose features point most nearly the same way as one item's, nearest first.
struct Neighbours {
    Item item;
    std::vector<Item> before;
    std::vector<Item> after;
};

struct Disagreement {
    std::array<Item, 3> items; ///< people's odd one is last
    int modelsOdd = 0;         ///< a place in `items`
    double probability = 0;    ///< that the model gives to people's choice
};

/// The facet of a model that is fitted to odd-one-out judgements.
class AlignedItems {
public:
    static constexpr auto description = "a run that was aligned with judgements";

    virtual ~AlignedItems() = default;

    virtual AgreementBounds bounds() const = 0;
    /// The share of test judgements in which it calls the same item odd.
    virtual double agreement() const = 0;
    /// Of the items that the judgements name, or an even sample of them.
    virtual ItemMap map() const = 0;
    virtual Neighbours neighbours(int item) const = 0;
    /// Among the test judgements, the worst first.
    virtual std::vector<Disagreement> disagreements() const = 0;
    /// Row i is item i.
    virtual Features features() const = 0;
};

} // namespace vitrine
