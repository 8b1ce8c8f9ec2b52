#!/usr/bin/env bash
# Stands in for Slurm's commands, through links of their names. A job runs at once, on this machine,
# and its arguments go to `JOB.submitted` beside the links: jobs may be submitted at the same time.
here=$(dirname "$0")

submit() {
    local job=$$ script='' log=/dev/null state=COMPLETED
    while (($#)); do
        case $1 in
        --wrap=*) script=${1#--wrap=} ;;
        -o | --output) log=${2//%j/$job} ;;&
        -D) cd "$2" || exit ;;&
        *) printf '%s ' "$1" >>"$here/$job.submitted" ;;
        esac
        shift
    done
    SLURM_JOB_ID=$job sh -c "$script" >"$log" 2>&1 </dev/null || state=FAILED
    echo "$job|$state" >>"$here/states"
    echo "$job"
}

case ${0##*/} in
sbatch) submit "$@" ;;
srun)
    while [[ $1 == -* ]]; do shift; done
    exec "$@"
    ;;
sacct) cat "$here/states" ;;
sacctmgr) echo mylab ;;
sinfo) echo 'gpu*' ;;
esac
