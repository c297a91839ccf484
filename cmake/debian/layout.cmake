# Rearranges the installed files as Debian's policy asks, just before they are packed.
set(share "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share")

execute_process(COMMAND gzip -9n "${share}/man/man1/echelon.1" COMMAND_ERROR_IS_FATAL ANY)
file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")

# The README links to the licence by its own name.
file(RENAME "${share}/doc/echelon/LICENSE" "${share}/doc/echelon/copyright")
file(CREATE_LINK copyright "${share}/doc/echelon/LICENSE" SYMBOLIC)
