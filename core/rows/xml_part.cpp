#include "core/rows/xml_part.h"

#include "core/base/error.h"

#include <algorithm>

namespace vitrine {

XmlPart::XmlPart(const ZipArchive& archive, const std::string& name)
    : m_bytes(archive.read(name).value_or(""))
{
    // A space between two runs of rich text is a node of its own.
    constexpr auto options = pugi::parse_default | pugi::parse_ws_pcdata;
    if (!m_bytes.empty() &&
        !m_document.load_buffer_inplace(m_bytes.data(), m_bytes.size(), options)) {
        throw Error("{} is damaged: its part {} cannot be read.", archive.fileName(), name);
    }
}

std::vector<pugi::xml_node> childrenNamed(pugi::xml_node parent, std::string_view name)
{
    std::vector<pugi::xml_node> found;
    std::copy_if(parent.begin(), parent.end(), std::back_inserter(found),
                 [&](pugi::xml_node node) { return localName(node) == name; });
    return found;
}

pugi::xml_node childNamed(pugi::xml_node parent, std::string_view name)
{
    return parent.find_child([&](pugi::xml_node node) { return localName(node) == name; });
}

pugi::xml_attribute attributeNamed(pugi::xml_node node, std::string_view name)
{
    return node.find_attribute([&](pugi::xml_attribute a) { return localName(a) == name; });
}

} // namespace vitrine
