#pragma once

#include "core/storage/tensor_file.h"

namespace vitrine {

using Metadata = std::map<std::string, std::string>;

/// The safetensors layout: the header's length in 8 bytes, a JSON header, then the tensors.
std::string encodeSafetensors(const Arrays& arrays, const Metadata& metadata = {});

/// Whether the file is named as one.
bool isSafetensorsFile(const Path& path);

/// Reads and checks the header at once, and each tensor only when asked.
class SafetensorsFile : public TensorFile {
public:
    explicit SafetensorsFile(const Path& file);

    const Metadata& metadata() const { return m_metadata; }

    Array read(const std::string& name) override;

private:
    struct Entry {
        std::string type;
        std::uint64_t begin = 0;
        std::uint64_t end = 0;
    };

    void parseHeader(const std::string& header, std::uint64_t dataBytes);

    std::ifstream m_file;
    std::uint64_t m_dataStart = 0;
    Metadata m_metadata;
    std::map<std::string, Entry> m_entries;
};

} // namespace vitrine
