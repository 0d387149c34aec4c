# shellcheck shell=sh
# Prints a recipe of a Makefile's branch for Windows, with cmd.exe's commonest commands as sh's.
start='(^|[;&|(][[:space:]]*)'
switches='( +/[A-Za-z-]{1,2})*'
path='("[^"]*"|[^ ]+)'
printf '%s\n' "$1" | sed -E "
  s#> *nul(\$|[[:space:];&|)])#>/dev/null\\1#Ig
  s#${start}if +not +exist +$path +#\\1test -e \\2 || #Ig
  s#${start}if +exist +$path +#\\1test ! -e \\2 || #Ig
  s#${start}copy$switches +#\\1cp -f #Ig
  s#${start}move$switches +#\\1mv -f #Ig
  s#${start}del$switches +#\\1rm -f #Ig
  s#$start(md|mkdir) +#\\1mkdir -p #Ig
  s#${start}where$switches +#\\1command -v #Ig
  /echo|printf|'/!{
    :folder
    s#([[:alnum:]._])\\\\([[:alnum:]._*])#\\1/\\2#
    t folder
  }"
