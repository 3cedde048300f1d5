#include "core/tabular/code_dialects.h"

namespace vitrine {
namespace {

const Dialect python{
    .language = Language::Python,
    .preamble = R"(from bisect import bisect_right
from math import acos as arccos, asin as arcsin, atan as arctan, atanh as arctanh
from math import cos, cosh, exp, isfinite, log, pi, sin, sinh, sqrt, tan, tanh


def sign(x):
    return 1.0 if x > 0 else -1.0 if x < 0 else 0.0


def _given(x, usual):
    return usual if x is None or x != x else x


def _log(x, least):
    return log(max(x, least))


def _is(text, level, is_usual, any_case):
    if text is None or text != text or text == "":
        return is_usual
    text = (text if isinstance(text, str) else "%.15g" % text).encode()
    return float(text.lower() == level.encode().lower() if any_case else text == level.encode())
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
#include <string.h>

static inline double sign(double x) { return (x > 0) - (x < 0); }
static inline double _given(double x, double usual) { return isnan(x) ? usual : x; }
static inline double _log(double x, double least) { return log(fmax(x, least)); }

static inline int _fold(char c, int any_case) { return any_case && c >= 'A' && c <= 'Z' ? c + 32 : c; }

static inline double _is(const char* text, const char* level, double is_usual, int any_case)
{
    if (text == NULL || *text == 0)
        return is_usual;
    while (*text != 0 && _fold(*text, any_case) == _fold(*level, any_case))
        ++text, ++level;
    return *text == 0 && *level == 0;
}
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
