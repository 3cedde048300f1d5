#pragma once

#include "core/storage/zip_archive.h"

#include <pugixml.hpp>

#include <string_view>

namespace vitrine {

/// An XML file in a zip archive. Throws if it is damaged.
class XmlPart {
public:
    XmlPart(const ZipArchive& archive, const std::string& name);

    /// Empty if the archive has no such part.
    pugi::xml_node root() const { return m_document.document_element(); }

private:
    std::string m_bytes;
    pugi::xml_document m_document;
};

/// Names here are without the prefix of their namespace, which each writer may choose.
template <class NodeOrAttribute>
std::string_view localName(NodeOrAttribute named)
{
    const std::string_view whole(named.name());
    return whole.substr(whole.find(':') + 1);
}

std::vector<pugi::xml_node> childrenNamed(pugi::xml_node parent, std::string_view name);
pugi::xml_node childNamed(pugi::xml_node parent, std::string_view name);
pugi::xml_attribute attributeNamed(pugi::xml_node node, std::string_view name);

} // namespace vitrine
