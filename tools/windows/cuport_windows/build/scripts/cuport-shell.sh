# shellcheck shell=sh
# make's SHELL. A compiler that a recipe names by its absolute path loses that path, and so is found
# on the PATH, where Windows's come first.
start='(^|[[:space:];&|(=`"'\''])'
end='($|[[:space:];&|)`"'\''])'
folder='/[^[:space:];&|()`"'\'']*'
gnu='(x86_64-linux-gnu-)?(gcc|g\+\+|cc|c\+\+|clang|clang\+\+|ar|ranlib|strip|nm|ld)(-[0-9]+)?'
for word; do
  shift
  if [ "${OS:-}" = Windows_NT ] && [ "$word" != -c ]; then
    word=$("$CUPORT_KIT/bin/cuport-from-cmd" "$word")
  fi
  case $word in
    */bin/*)
      word=$(printf '%s\n' "$word" | sed -E "s#$start($folder)?/bin/+nvcc$end#\\1nvcc\\3#g
        s#$start(/usr|/usr/local|/opt$folder)?/bin/+($gnu$end)#\\1\\3#g")
      ;;
  esac
  set -- "$@" "$word"
done

# The note outlasts a recipe that is killed, and says which file may be half written.
note=$CUPORT_BUILD_WORK/making-$$
case ${CUPORT_BUILD_TARGET:-} in
  /*) printf %s "$CUPORT_BUILD_TARGET" >"$note" ;;
  ?*) printf %s "$PWD/$CUPORT_BUILD_TARGET" >"$note" ;;
esac
"$CUPORT_BUILD_SHELL" "$@"
status=$?
rm -f "$note"
exit "$status"
