#pragma once

namespace vitrine {

/// Lets core read folders of PNG and JPEG files, through Qt.
void installPictureDecoder();

} // namespace vitrine
