# The API's descriptions are plain text, in which Doxygen would find commands, tags and variables.
/^ *\/\/\//{
  s/\[([^]]*)\]\(\/[^)]*\)/\1/g
  s/[\\@&<>%|$*`]/\\&/g
  s/--/\\--/g
  s/ ([#_])/ \\\1/g
  s/"/\&quot;/g
}
