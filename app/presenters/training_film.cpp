#include "app/presenters/training_film.h"

#include "app/io/image_files.h"
#include "app/window/canvas_export.h"
#include "app/window/file_dialogs.h"
#include "core/run/replay.h"
#include "widgets/kan/network_view.h"

#include <QTimer>

namespace vitrine {
namespace {

using Pictures = std::vector<std::shared_ptr<const NetworkPicture>>;

Pictures picturesOverTime(const Run& run, const Progress& progress)
{
    constexpr int frames = 30;
    Pictures pictures;
    replay(run, frames, progress, [&](const Run& earlier) {
        pictures.push_back(
            std::make_shared<const NetworkPicture>(pictureOf(earlier.facet<KanModel>())));
    });
    return pictures;
}

struct Film {
    QString path;
    Pictures pictures;
    std::vector<QImage> frames = {};
};

/// One frame for each turn of the event loop, so that the window stays alive; the worker encodes.
void drawNext(RunPage& page, const std::shared_ptr<Film>& film)
{
    if (film->frames.size() < film->pictures.size()) {
        NetworkView diagram;
        diagram.resize(900, 560);
        diagram.setNetwork(film->pictures[film->frames.size()]);
        film->frames.push_back(imageOf(diagram, 1));
        QTimer::singleShot(0, &page, [&page, film] { drawNext(page, film); });
        return;
    }
    const auto write = [film](const Run&) {
        writeGif(film->path.toStdString(), film->frames);
        return "Saved " + film->path;
    };
    page.document().ask(&page, write,
                        [&page](const QString& done) { page.messages().showNotice(done); });
}

} // namespace

void saveTrainingFilm(RunPage& page)
{
    askWhereToSave(&page, "Save the training", "training.gif", "Animation (*.gif)",
                   [&page](const QString& path) {
                       page.document().ask(
                           &page, picturesOverTime, [&page, path](const Pictures& pictures) {
                               drawNext(page, std::make_shared<Film>(Film{path, pictures}));
                           });
                   });
}

} // namespace vitrine
