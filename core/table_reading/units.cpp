#include "core/table_reading/units.h"

#include "core/base/text.h"
#include "core/rows/cells.h"

#include <algorithm>

namespace vitrine {
namespace {

bool isBracketed(std::string_view cell)
{
    return (cell.starts_with('(') && cell.ends_with(')')) ||
           (cell.starts_with('[') && cell.ends_with(']'));
}

bool isSimpleUnit(std::string_view text)
{
    static const auto prefixes = splitText(",p,n,u,µ,μ,m,c,d,h,k,M,G", ',');
    static const auto symbols =
        splitText("s,m,g,A,K,V,W,J,N,Pa,Hz,L,l,M,mol,bar,eV,Wh,Ah,Ω,Ohm,ohm,Gy,Bq,rad,Da", ',');
    static const auto words = splitText(
        "%,‰,°,°c,°f,degc,degf,deg,deg c,celsius,kelvin,h,hr,min,sec,second,minute,hour,day,week,"
        "month,yr,year,ft,in,lb,psi,atm,mmhg,torr,rpm,ppm,ppb,db,lux,lx,count,cps,a.u.,au,metre,"
        "meter,gram,volt,amp,watt,bar,usd,eur,$,€,£,mph,ts,rn",
        ',');
    const auto word = lowerCase(text);
    const auto singular = word.ends_with('s') ? word.substr(0, word.size() - 1) : word;
    return std::ranges::count(words, word) != 0 || std::ranges::count(words, singular) != 0 ||
           std::ranges::any_of(prefixes, [&](std::string_view prefix) {
               return text.starts_with(prefix) &&
                      std::ranges::count(symbols, text.substr(prefix.size())) != 0;
           });
}

/// Simple units, multiplied, divided and raised.
bool isUnit(std::string_view cell)
{
    if (isBracketed(cell) || isSimpleUnit(cell)) {
        return !numberIn(cell);
    }
    std::string text(cell);
    for (const std::string_view sign : {"²", "³", "⁻", "¹", "·"}) {
        for (auto place = text.find(sign); place != text.npos; place = text.find(sign)) {
            std::fill_n(text.begin() + place, sign.size(), ' ');
        }
    }
    std::ranges::replace_if(
        text, [](char c) { return std::string_view("/*^-123").find(c) != std::string::npos; }, ' ');
    auto parts = splitText(text, ' ');
    std::erase(parts, "");
    // m1 and m2 are likelier names than units.
    const bool numberedName = cell.size() == 2 && parts.size() == 1;
    return !parts.empty() && !numberedName && std::ranges::all_of(parts, isSimpleUnit);
}

} // namespace

bool looksLikeUnits(const Row& row)
{
    return 2 * std::ranges::count_if(row.cells, isUnit) >
           std::ranges::count_if(row.cells, [](const auto& cell) { return !isGap(cell); });
}

std::string unitIn(std::string_view cell)
{
    cell = isBracketed(cell) ? trimmed(cell.substr(1, cell.size() - 2)) : cell;
    return cell == "nA" || !isGap(cell) ? std::string(cell) : "";
}

} // namespace vitrine
