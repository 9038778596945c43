# Run by CPack on the installed files, before it packs them. Does what Debian's policy asks beyond an installation.

function(compress)
  execute_process(COMMAND gzip --best --no-name ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Each package has a copyright file and a changelog.
function(add_papers folder package more_copyright)
  set(docs "${CPACK_TEMPORARY_DIRECTORY}/${folder}/usr/share/doc/${package}")
  file(READ "${CPACK_VIX_SOURCE}/LICENSE" licence)
  file(WRITE "${docs}/copyright" "${licence}${more_copyright}")
  string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
  file(WRITE "${docs}/changelog" "vix (${CPACK_PACKAGE_VERSION}) bookworm; urgency=medium

  * Version ${CPACK_PACKAGE_VERSION}. The history is in Vix's Git repository.

 -- ${CPACK_PACKAGE_CONTACT}  ${date}
")
  compress("${docs}/changelog")
endfunction()

set(main "${CPACK_TEMPORARY_DIRECTORY}/main")
file(READ "${main}/usr/share/doc/vix/licences/three.js.txt" three)
add_papers(main vix "
The web page in vixserver holds three.js:

${three}
The programs also hold parts of Debian's libraries. The copyright file of each
is in /usr/share/doc/vix/licences.
")
add_papers(python python3-vix "")
add_papers(development libvix-dev "
The libraries hold parts of Abseil, CLI11, Eigen and nlohmann/json. The copyright
file of each is in /usr/share/doc/vix/licences, in the package vix.
")

file(GLOB pages "${main}/usr/share/man/man1/*.1")
compress(${pages})
file(RENAME "${main}/usr/share/zsh/site-functions" "${main}/usr/share/zsh/vendor-completions")
file(COPY "${main}/usr/share/vix/vixserver.toml" DESTINATION "${main}/etc/vix")
# Debian 12's tools look for units only here.
file(MAKE_DIRECTORY "${main}/lib")
file(RENAME "${main}/usr/lib/systemd" "${main}/lib/systemd")
