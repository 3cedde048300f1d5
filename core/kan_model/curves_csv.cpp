#include "core/kan_model/curves_csv.h"

#include "core/storage/csv.h"

namespace vitrine {

std::string curvesCsv(const NetworkPicture& picture)
{
    std::string csv = "layer,input,output,from,to,function,importance,x,y\n";
    for (const auto& edge : picture.edges) {
        if (edge.kind == EdgeKind::Removed) {
            continue;
        }
        const auto& from = picture.from(edge);
        const auto& to = picture.to(edge);
        const auto start =
            fmt::format("{},{},{},{},{},{},{}", edge.id.layer, edge.id.input, edge.id.output,
                        csvCell(from.name), csvCell(to.name),
                        edge.function ? csvCell(edge.function->name) : "spline", edge.importance);
        const auto x = evenlySpaced(from.range, EdgePicture::points);
        for (int p = 0; p < EdgePicture::points; ++p) {
            fmt::format_to(std::back_inserter(csv), "{},{},{:.7g}\n", start, from.axis.toUser(x[p]),
                           edge.curve[p] * (to.arity == 1 ? to.axis.scale : 1) + edge.level);
        }
    }
    return csv;
}

} // namespace vitrine
