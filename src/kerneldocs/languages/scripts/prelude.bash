# Bash reads this before a snippet's commands. Its variables come with the run.
#
# Our own commands run as `{ ...; } 2>/dev/null`, which keeps them out of the trace of `set -x`.
{
unset BASH_ENV

# A pipe must not hide a missing command.
command_not_found_handle() {
    { printf 'missing %s\0' "$1" >> "$KERNELDOCS_LOG"; set +x; } 2>/dev/null
    echo "$1: command not found" >&2
    return 127
}
export -f command_not_found_handle

# find/pipelines.py calls this after the command $1. $2 is a status that is no failure for it.
_kerneldocs_check() {
    local status=$?
    # Programs end with these when their reader has gone, as `head` does.
    case $status in 0 | 120 | 125 | 141 | "$2") return $status ;; esac
    # Python ends with 1 then, and the monitor leaves this file.
    if [ $status != 1 ] || ! rm "$KERNELDOCS_LOG.broken-pipe"; then
        printf 'crashed %s %s\0' $status "$1" >> "$KERNELDOCS_LOG"
        : > "$KERNELDOCS_LOG.crashed"
    fi
    return $status
}
# An exported function may call it in another shell.
export -f _kerneldocs_check

# Ends a transcript if its last command failed, and otherwise emits the event $1. See outputs.py.
_kerneldocs_next() {
    local status=$?
    [ $status = 0 ] || exit $status
    [ ! -e "$KERNELDOCS_LOG.crashed" ] || exit 1
    echo "$1" >> "$KERNELDOCS_EVENTS"
    printf %s "$_kerneldocs_boundary"
}
_kerneldocs_boundary=${KERNELDOCS_OUTPUTS%%$'\n'*}
} 2>/dev/null
