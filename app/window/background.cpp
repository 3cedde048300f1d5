#include "app/window/background.h"

namespace vitrine {

void inBackground(Worker& worker, QObject* context, std::function<Reply()> work,
                  std::function<void(const Error&)> otherwise)
{
    worker.post(
        [guard = QPointer(context), work = std::move(work), otherwise = std::move(otherwise)] {
            Reply reply;
            try {
                reply = work();
            } catch (const std::exception& exception) {
                reply = std::bind_front(otherwise, asError(exception));
            }
            if (reply) {
                tell(guard, [reply = std::move(reply)](QObject&) { reply(); });
            }
        });
}

void inBackground(Worker& worker, std::function<void()> work)
{
    const auto withoutReply = [work = std::move(work)] {
        work();
        return Reply();
    };
    inBackground(worker, nullptr, withoutReply, [](const Error&) {});
}

} // namespace vitrine
