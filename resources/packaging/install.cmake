# `cmake --install` and the .deb. The libraries that come with LibTorch go in lib/vitrine.
get_target_property(torch_library torch LOCATION)
cmake_path(GET torch_library PARENT_PATH torch_folder)
file(REAL_PATH ${torch_folder} torch_folder)
string(REGEX REPLACE "[][+.*()^$?|]" "\\\\\\0" torch_pattern "${torch_folder}")

# CMake pads a RUNPATH that it will rewrite with empty entries, which mean the current folder.
# So the program is linked with all of its entries, and the installed copy keeps only its own.
set(installed_rpath "$ORIGIN/../lib/vitrine")
set_target_properties(vitrine PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON
    INSTALL_RPATH_USE_LINK_PATH ON
    INSTALL_RPATH "${torch_folder};${installed_rpath}")
install(TARGETS vitrine RUNTIME_DEPENDENCY_SET runtime DESTINATION bin)
install(CODE "file(RPATH_SET FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/bin/vitrine\"
    NEW_RPATH \"${installed_rpath}\")")
install(RUNTIME_DEPENDENCY_SET runtime DESTINATION lib/vitrine
    # The system's own libraries are not followed, since some share dependencies with LibTorch's.
    PRE_EXCLUDE_REGEXES "^libQ" "^lib(exiv2|imagequant)\\." "^lib(olecf|zip|pugixml)\\."
    POST_INCLUDE_REGEXES "^${torch_pattern}/"
    POST_EXCLUDE_REGEXES ".")
# MKL loads one of these as it runs, to suit the CPU.
file(GLOB mkl_kernels ${torch_folder}/libmkl_avx* ${torch_folder}/libmkl_def*
    ${torch_folder}/libmkl_mc3* ${torch_folder}/libmkl_vml_*)
install(FILES ${mkl_kernels} DESTINATION lib/vitrine)

install(FILES resources/packaging/vitrine.desktop DESTINATION share/applications)
install(FILES resources/packaging/vitrine.xml DESTINATION share/mime/packages)
install(FILES resources/icons/vitrine.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/vitrine)
install(DIRECTORY docs DESTINATION share/doc/vitrine)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME vitrine)
set(CPACK_PACKAGE_CONTACT "The Vitrine project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Train small neural networks and see inside them")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "A desktop studio for Kolmogorov-Arnold networks, formula search and diffusion.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(depends ca-certificates dataset-fashion-mnist fonts-dejavu-core fonts-droid-fallback
    libcgif0 libcsv3 libolecf1
    libpugixml1v5 libqcustomplot2.1-qt6 libqt6network6 libqt6svg6 libqt6widgets6 libzip4
    libexiv2-27 libimagequant0 qt6-qpa-plugins shared-mime-info)
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
include(CPack)
