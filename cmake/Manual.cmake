# Installs what a user reads: the manual, the experiments, a man page, completions and the web page.
set(manual share/doc/slimelab)
install(FILES README.md DESTINATION ${manual})
install(DIRECTORY archive docs experiments DESTINATION ${manual} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY plugins DESTINATION ${manual} FILES_MATCHING PATTERN README.md)
install(DIRECTORY sdk/cmake DESTINATION ${manual}/sdk)
file(CREATE_LINK ../../../../include ${PROJECT_BINARY_DIR}/manual-include SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/manual-include DESTINATION ${manual}/sdk RENAME include)

install(FILES ${PROJECT_BINARY_DIR}/web/slimelab.html DESTINATION web OPTIONAL)

# printed(FILE ARGUMENTS...) makes a file under share/ of what the program prints.
function(printed file)
  cmake_path(GET file PARENT_PATH folder)
  set(output ${PROJECT_BINARY_DIR}/share/${file})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/${folder})
  add_custom_command(OUTPUT ${output} COMMAND slimelab ${ARGN} > ${output} DEPENDS slimelab)
  target_sources(manual PRIVATE ${output})
  install(FILES ${output} DESTINATION share/${folder})
endfunction()

add_custom_target(manual ALL)
add_dependencies(fronts manual)
printed(man/man1/slimelab.1 --man)
printed(bash-completion/completions/slimelab completion bash)
printed(zsh/site-functions/_slimelab completion zsh)
printed(fish/vendor_completions.d/slimelab.fish completion fish)
