#include "core/numeric/statistics.h"

#include <boost/math/distributions/students_t.hpp>

namespace vitrine {

double studentQuantile(double level, double degreesOfFreedom)
{
    return degreesOfFreedom > 0
               ? quantile(boost::math::students_t(degreesOfFreedom), (1 + level) / 2)
               : NAN;
}

} // namespace vitrine
