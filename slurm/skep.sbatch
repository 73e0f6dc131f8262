#!/usr/bin/env bash
# usage: sbatch [SBATCH_OPTION...] skep.sbatch JOB.sql [SKEP_OPTION...]
# Runs a job with one rank per task, or per allocated CPU if no tasks were asked for. If Slurm requeues it, it goes on
# after its last commit. The program is $SKEP, else skep on the PATH, else build/skep.
#SBATCH --job-name=skep
#SBATCH --output=%x-%j.out
#SBATCH --open-mode=append
#SBATCH --requeue
set -euo pipefail

job=${1:?usage: sbatch [SBATCH_OPTION...] skep.sbatch JOB.sql [SKEP_OPTION...]}
shift

options=(--mpi="${SLURM_MPI_TYPE:-pmix}" --kill-on-bad-exit)
[[ -v SLURM_NTASKS ]] || options+=(--ntasks-per-node="${SLURM_CPUS_ON_NODE:?submit this script with sbatch}")

srun "${options[@]}" "${SKEP:-$(command -v skep || echo build/skep)}" --resume -f "$job" "$@"
