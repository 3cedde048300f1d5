#include "core/exports/code_dialects.h"

namespace vitrine {
namespace {

const Dialect python{
    .language = Language::Python,
    .preamble = R"(from bisect import bisect_right
from math import acos as arccos, asin as arcsin, atan as arctan, atanh as arctanh
from math import copysign, cos, cosh, erf, exp, inf, isfinite, log, nan, pi, pow
from math import sin, sinh, sqrt, tan, tanh
from unicodedata import normalize
)",
    .basicHelpers = R"(

def sign(x):
    return 1.0 if x > 0 else -1.0 if x < 0 else x


def step(x):
    return 1.0 if x >= 0 else 0.0 if x < 0 else x


def _given(x, usual, codes_below):
    return usual if x is None or x != x or (x < codes_below and x in _codes) else x
)",
    .levelHelper = R"(

def _level(value, levels, caseless_levels, count, usual):
    text = "" if value is None else normalize("NFD", str(value)).strip()
    for spelling, known in (text, levels), (text.casefold(), caseless_levels):
        if spelling in known:
            return known.index(spelling)
    if text.casefold() in _gaps:
        return usual
    number = _number(text)
    return next((k for k in range(count) if _number(levels[k]) == number), -1)


def _number(text):
    try:
        return float(text)
    except ValueError:
        return float("nan")
)",
    .networkHelpers = R"(

def _log(x, least):
    return log(max(x, least))
)",
    .formulaHelpers = R"(

# Where Python would raise an error, these give an infinity or NaN, as IEEE 754 does.
def _ieee(function, poles=()):
    def guarded(x):
        try:
            return function(x)
        except OverflowError:
            return copysign(inf, function(copysign(1.0, x)))
        except ValueError:
            return dict(poles).get(x, nan)

    return guarded


arccos, arcsin, cos, cosh, exp = map(_ieee, (arccos, arcsin, cos, cosh, exp))
sin, sinh, sqrt, tan = map(_ieee, (sin, sinh, sqrt, tan))
log, arctanh = _ieee(log, {0: -inf}), _ieee(arctanh, {-1: -inf, 1: inf})


def _divide(a, b):
    return a / b if b != 0 else a * copysign(inf, b)


def _power(a, b):
    if -inf < a < 0 and isfinite(b) and b % 1 != 0:
        return nan
    try:
        return pow(a, b)
    except (OverflowError, ValueError):
        return copysign(inf, a) if b % 2 == 1 else inf


def _max(a, b):
    return nan if a != a or b != b else max(a, b)


def _min(a, b):
    return nan if a != a or b != b else min(a, b)


def _if_known(is_fitted_group, y):
    return y if is_fitted_group else nan
)",
    .splineHelper = R"(

def _spline(x, breaks, count, pieces, terms):
    piece = bisect_right(breaks, x, 0, count)
    t = x - breaks[max(piece - 1, 0)]
    y = 0.0
    for coefficient in pieces[piece * terms : (piece + 1) * terms]:
        y = y * t + coefficient
    return y
)",
    .siluHelper = R"(

def _silu(x):
    return x / (1 + exp(-max(x, -80.0)))
)",
    .array = "{} = [{}]\n",
    .textArray = "{} = [{}]\n",
    .guardedFunction = R"(

def {0}(u):
    u = min(max(u, {1}), {2})
    u = u if abs(u) >= {3} else {3}
    try:
        y = float({4})
    except (ArithmeticError, TypeError, ValueError):
        return 0.0
    return y if isfinite(y) else 0.0
)",
    .numberParameter = "{}",
    .textParameter = "{}",
    .assignment = "    {} = {}\n",
    .oneOutput = "\ndef predict({0}):\n{1}    return {2}\n",
    .severalOutputs = "\ndef predict({0}):\n{1}    return {2}\n",
    .classOutput =
        "\ndef predict({0}):\n{1}    _scores = [{2}]\n    return [{4}][_best(_scores)]\n\n\n"
        "def _best(scores):\n    return scores.index(max(scores))\n",
    .comment = "# {}\n",
};

const Dialect c{
    .language = Language::C,
    .preamble = R"(#include <math.h>
#include <stdlib.h>
#include <string.h>
)",
    .basicHelpers = R"(
static inline double sign(double x) { return x > 0 ? 1 : x < 0 ? -1 : x; }
static inline double step(double x) { return x >= 0 ? 1 : x < 0 ? 0 : x; }

static inline double _given(double x, double usual, double codes_below)
{
    for (size_t k = 0; x < codes_below && k < sizeof _codes / sizeof *_codes; ++k)
        if (x == _codes[k])
            return usual;
    return isnan(x) ? usual : x;
}
)",
    .levelHelper = R"(
// The length of the space that UTF-8 text starts with, or 0.
static int _space(const char* text)
{
    if (*text == ' ' || (*text >= '\t' && *text <= '\r'))
        return 1;
    if (strncmp(text, "\302\240", 2) == 0)
        return 2;
    return strncmp(text, "\342\200\257", 3) == 0 || strncmp(text, "\343\200\200", 3) == 0 ? 3 : 0;
}

static int _blank(const char* text)
{
    while (_space(text))
        text += _space(text);
    return *text == 0;
}

// Each three of _forms are a character, its decomposed form, and that in any case.
static int _spells(const char* text, const char* level, int any_case)
{
    while (*level != 0) {
        const char* const* form = _forms;
        while (*form != NULL && (*text & 128) && strncmp(text, *form, strlen(*form)) != 0)
            form += 3;
        if (*form != NULL && (*text & 128)) {
            const size_t length = strlen(form[1 + any_case]);
            if (strncmp(level, form[1 + any_case], length) != 0)
                return 0;
            text += strlen(*form), level += length;
        } else if ((any_case && *text >= 'A' && *text <= 'Z' ? *text + 32 : *text) == *level) {
            ++text, ++level;
        } else {
            return 0;
        }
    }
    return _blank(text);
}

static double _number(const char* text)
{
    char* end = NULL;
    const double number = strtod(text, &end);
    return end != text && _blank(end) ? number : NAN;
}

static int _level(const char* text, const char* const* levels, const char* const* caseless_levels,
                  int count, int usual)
{
    if (text == NULL)
        return usual;
    while (_space(text))
        text += _space(text);
    for (int any_case = 0; any_case < 2; ++any_case)
        for (int k = 0; k < count; ++k)
            if (_spells(text, any_case ? caseless_levels[k] : levels[k], any_case))
                return k;
    for (const char* const* gap = _gaps; *gap != NULL; ++gap)
        if (_spells(text, *gap, 1))
            return usual;
    for (int k = 0; k < count; ++k)
        if (_number(text) == _number(levels[k]))
            return k;
    return -1;
}
)",
    .networkHelpers = R"(
static inline double _log(double x, double least) { return log(fmax(x, least)); }
)",
    .formulaHelpers = R"(
static inline double _max(double a, double b) { return isunordered(a, b) ? NAN : fmax(a, b); }
static inline double _min(double a, double b) { return isunordered(a, b) ? NAN : fmin(a, b); }
static inline double _if_known(int is_fitted_group, double y) { return is_fitted_group ? y : NAN; }
)",
    .splineHelper = R"(
static double _spline(double x, const double* breaks, int count, const double* pieces, int terms)
{
    int piece = 0;
    while (piece < count && breaks[piece] <= x)
        ++piece;
    const double t = x - breaks[piece > 0 ? piece - 1 : 0];
    double y = 0;
    for (int i = 0; i < terms; ++i)
        y = y * t + pieces[piece * terms + i];
    return y;
}
)",
    .siluHelper = R"(
static double _silu(double x) { return x / (1 + exp(-fmax(x, -80.0))); }
)",
    .array = "static const double {}[] = {{{}}};\n",
    .textArray = "static const char* const {}[] = {{{}NULL}};\n",
    .guardedFunction = R"(
static double {0}(double u)
{{
    u = fmin(fmax(u, {1}), {2});
    u = fabs(u) >= {3} ? u : {3};
    const double y = {4};
    return isfinite(y) ? y : 0;
}}
)",
    .numberParameter = "double {}",
    .textParameter = "const char* {}",
    .assignment = "    const double {} = {};\n",
    .oneOutput = "double predict({0})\n{{\n{1}    return {2};\n}}\n",
    .severalOutputs =
        "void predict({0}, double _out[{3}])\n{{\n{1}    const double _values[] = {{{2}}};\n"
        "    memcpy(_out, _values, sizeof _values);\n}}\n",
    .classOutput = R"(const char* predict({0})
{{
{1}    const double _scores[] = {{{2}}};
    static const char* const _classes[] = {{{4}}};
    int _best = 0;
    for (int _k = 1; _k < {3}; ++_k)
        _best = _scores[_k] > _scores[_best] ? _k : _best;
    return _classes[_best];
}}
)",
    .comment = "// {}\n",
};

} // namespace

const Dialect& dialectOf(Language language)
{
    return language == Language::C ? c : python;
}

} // namespace vitrine
