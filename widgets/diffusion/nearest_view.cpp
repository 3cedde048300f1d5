#include "widgets/diffusion/nearest_view.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/images/to_qimage.h"

namespace vitrine {

NearestView::NearestView()
    : m_samples(new ImageGrid("Compared samples", {}, 5)),
      m_nearest(new ImageGrid("Nearest training images", {}, 5)),
      m_problem(named(plainLabel(), "Nearest problem"))
{
    m_problem->hide();
    auto* left = column({mutedLabel("Samples"), {m_samples, 1}});
    auto* right = column({mutedLabel("The nearest training image"), {m_nearest, 1}});
    setLayout(flush(column({m_problem, {row({{left, 1}, {right, 1}}), 1}})));
}

void NearestView::setImages(const Images& samples, const NearestImages& nearest)
{
    std::vector<QImage> own(samples.count());
    auto found = own;
    QStringList distances;
    for (int i = 0; i < samples.count(); ++i) {
        own[i] = toQImage(samples, i);
        found[i] = toQImage(nearest.images, i);
        distances.append(QString::number(nearest.distances[i], 'f', 3));
    }
    m_samples->setImages(std::move(own), distances);
    m_nearest->setImages(std::move(found), distances);
    m_problem->hide();
}

void NearestView::showProblem(const QString& problem)
{
    m_problem->setText(problem);
    m_problem->show();
}

} // namespace vitrine
