#include "app/window/launch.h"

#include "app/io/picture_decoder.h"
#include "app/window/main_window.h"
#include "widgets/common/labels.h"
#include "widgets/common/theme.h"

#include <QApplication>

namespace vitrine {

void setUpApplication()
{
    QApplication::setOrganizationName("vitrine");
    QApplication::setApplicationName("vitrine");
    QApplication::setStyle(makeStyle());

    installPictureDecoder();
}

bool hasDisplay()
{
    return !std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                                qEnvironmentVariableIsEmpty);
}

int launchWindow(char* program, const Arguments& arguments)
{
    if (!hasDisplay()) {
        throw Error(Error::Cause::System, "There is no display to open the window on. The "
                                          "subcommands need none: see vitrine --help.");
    }
    int count = 1;
    const QApplication application(count, &program);
    setUpApplication();
    Worker worker(arguments.threads);
    MainWindow window(worker, arguments.device);
    window.show();
    window.resume();
    for (const auto& file : arguments.files) {
        window.open(qt(file));
    }
    return QApplication::exec();
}

} // namespace vitrine
