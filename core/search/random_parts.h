#pragma once

#include "core/base/random.h"
#include "core/search/form.h"
#include "core/search/sample.h"

namespace vitrine {

/// Draws terms and factors to put into a form, with constants from which least squares has a fair
/// chance.
class RandomParts {
protected:
    RandomParts(Form form, const Sample& sample, const ColumnScales& scales,
                const std::vector<Builtin>& functions, Random& random);

    double uniform(double low, double high) { return randomUniform(m_random, low, high); }
    double logUniform(double low, double high) { return randomLogUniform(m_random, low, high); }
    bool chance(double probability) { return randomChance(m_random, probability); }
    double sign() { return pick<double>({1, -1}); }
    int below(std::size_t count) { return static_cast<int>(randomBelow(count, m_random)); }

    /// Each option comes with its probability.
    template <class T>
    T oneOf(std::initializer_list<std::pair<T, double>> options)
    {
        double left = uniform(0, 1);
        return std::find_if(options.begin(), options.end() - 1,
                            [&](const auto& option) { return (left -= option.second) < 0; })
            ->first;
    }

    template <class T>
    T pick(const std::vector<T>& options)
    {
        return options[below(options.size())];
    }

    bool allows(Builtin function) const { return std::ranges::count(m_functions, function) != 0; }

    int anInput();
    /// The largest size that a sum takes, or 1 where it is undefined.
    double peakOf(const Form& sum) const;
    void raise(Term& term, int input, double by);
    bool isPositive(const Form& sum) const;
    /// Lets the term take on powers of inputs that it does not have yet.
    void openUp(Term& term);
    /// From here on, every product is one of those in this factor.
    void keepToArgumentsOf(const Factor& factor);
    bool keepsToArguments() const { return m_keepsToArguments; }
    /// One that stands inside brackets. An approximation often has the right product to a wrong
    /// power, so its exponents may be scaled to whole numbers.
    Term productInUse();
    /// One to three inputs with small exponents, or a product that the form has already.
    Term sparseMonomial();
    Term monomial();
    /// Often a plain multiple of the user's own numbers.
    Form randomAngle();
    /// An angle can turn many times over, and least squares will not find its rate from far off. So
    /// this is the one of several at which the form's residuals have most power.
    Form angle();
    Term single(int input);
    Factor wave();
    Factor exponential();
    /// x - y, x + y or x + c, which may change sign.
    Factor difference();
    /// (1 + c·m)^p, where m may carry a function of its own.
    Factor binomial();
    Factor function();

    Form& form() { return m_form; }
    const Sample& sample() const { return m_sample; }
    const ColumnScales& scales() const { return m_scales; }
    const std::vector<Builtin>& functions() const { return m_functions; }

private:
    void collectArguments(const Form& inner);

    Form m_form;
    const Sample& m_sample;
    const ColumnScales& m_scales;
    const std::vector<Builtin>& m_functions;
    Random& m_random;
    std::vector<int> m_used;
    std::vector<Term> m_arguments; ///< the products that already stand inside brackets
    bool m_keepsToArguments = false;
};

} // namespace vitrine
