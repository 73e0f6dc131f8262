#!/usr/bin/env bash
# usage: sbatch -n RANKS [SBATCH_OPTION...] scaling.sbatch FOLDER [ROWS_PER_RANK]
# Times a query over generated text on 1, 2, 4, ... RANKS ranks, on one log (strong scaling) and on a log that grows
# with the ranks (weak scaling). FOLDER, which must be new and seen by all nodes, gets times.csv and scaling.html.
# Run directly, it uses up to $RANKS ranks of this machine, by default one per core.
#SBATCH --job-name=skep-scaling
#SBATCH --output=%x-%j.out
#SBATCH --no-requeue
set -euo pipefail

folder=${1:?usage: sbatch -n RANKS [SBATCH_OPTION...] scaling.sbatch FOLDER [ROWS_PER_RANK]}
rows=${2:-5000000}
most=${SLURM_NTASKS:-${RANKS:-$(nproc)}}
skep=$(realpath "$(command -v "${SKEP:-skep}" || echo "${SKEP:-build/skep}")")
query="SELECT cat_id, count(*) AS events, count(DISTINCT user_id) AS users
       FROM 'data/user_log.csv' GROUP BY cat_id ORDER BY users DESC LIMIT 10;"

on_ranks() {
    local ranks=$1
    shift
    if [[ -v SLURM_JOB_ID ]]; then
        srun --mpi="${SLURM_MPI_TYPE:-pmix}" --kill-on-bad-exit \
            --nodes="$((ranks < SLURM_JOB_NUM_NODES ? ranks : SLURM_JOB_NUM_NODES))" \
            --ntasks="$ranks" "$skep" "$@"
    else
        "$skep" -n "$ranks" "$@"
    fi
}

# The best of three, by skep's own clock, which leaves the launch out.
measure() {
    local kind=$1 ranks=$2 seconds
    on_ranks "$ranks" -e "$query $query $query" >/dev/null 2>last.log || { cat last.log >&2 && exit 1; }
    seconds=$(sed -n 's/^.* rows\? in \(.*\) s$/\1/p' last.log | LC_ALL=C sort -n | sed -n 1p)
    echo "$kind,$ranks,$seconds" | tee -a times.csv
}

counts=()
for ((ranks = 1; ranks < most; ranks *= 2)); do counts+=("$ranks"); done
counts+=("$most")

mkdir "$folder"
cd "$folder"
echo kind,ranks,seconds | tee times.csv
for ranks in "${counts[@]}"; do
    rm -rf data
    on_ranks "$most" generate taobao --rows "$((rows * ranks))" --output data -S
    measure weak "$ranks"
done
for ranks in "${counts[@]}"; do measure strong "$ranks"; done

"$skep" -S --warehouse data --format table --report scaling.html -e "
-- @title Scaling to $most ranks, at $rows rows per rank
CREATE TEMPORARY TABLE runs AS
SELECT *, first_value(seconds) OVER (PARTITION BY kind ORDER BY ranks) / seconds AS gain FROM 'times.csv';

-- @chart line 'Strong scaling: speed-up' x=ranks y=speedup,ideal
SELECT ranks, seconds, round(gain, 2) AS speedup, ranks AS ideal FROM runs WHERE kind = 'strong' ORDER BY ranks;

-- @chart line 'Weak scaling: efficiency' x=ranks y=efficiency,ideal
SELECT ranks, seconds, round(gain, 2) AS efficiency, 1 AS ideal FROM runs WHERE kind = 'weak' ORDER BY ranks"
rm -r data last.log
