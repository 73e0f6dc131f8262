/* usage: mpirun -np 4 embed user_log.csv
 * An MPI program whose even ranks count a log's purchases with skep. All ranks then learn the total. */
#include <skep/skep.h>

#include <inttypes.h>
#include <mpi.h>
#include <stdio.h>

static const char QUERY[] = "SELECT province, count(*) AS purchases FROM '${log}' WHERE action = 2 "
                            "GROUP BY province ORDER BY purchases DESC, province";

/* Runs on the communicator's rank 0, once for each batch of the result. */
static bool add_rows(void *context, SkepResult *result) {
    int64_t *total = context;
    const int64_t *purchases = skep_result_integers(result, 1);
    for (size_t row = 0; row < skep_result_row_count(result); row++) {
        size_t length;
        const char *province = skep_result_text(result, 0, row, &length);
        if (!province)
            return false;
        printf("%.*s\t%" PRId64 "\n", (int)length, province, purchases[row]);
        *total += purchases[row];
    }
    return true;
}

/* The total on the team's rank 0, or -1 after an error. */
static int64_t count_purchases(MPI_Comm team, const char *log) {
    int64_t total = 0;
    Skep *skep = skep_open(&(SkepOptions){.ranks = SKEP_RANKS_COMMUNICATOR, .communicator = MPI_Comm_c2f(team)});
    skep_set_handler(skep, &(SkepHandler){.context = &total, .result_rows = add_rows});
    bool ok = skep_set(skep, "hivevar:log", log) && skep_run(skep, QUERY, "query");
    if (!ok && skep_rank(skep) == 0)
        fputs(skep_error(skep)->report, stderr);
    skep_close(skep);
    return ok ? total : -1;
}

int main(int count, char **arguments) {
    MPI_Init(&count, &arguments);
    int rank;
    MPI_Comm team;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &team);

    int64_t total = rank % 2 == 0 ? count_purchases(team, count > 1 ? arguments[1] : "user_log.csv") : 0;
    MPI_Bcast(&total, 1, MPI_INT64_T, 0, MPI_COMM_WORLD);
    if (rank == 0 && total >= 0)
        printf("total\t%" PRId64 "\n", total);

    MPI_Comm_free(&team);
    MPI_Finalize();
    return total < 0;
}
