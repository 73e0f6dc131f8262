#include "partition/exchange.h"

#include <string.h>

/* Between each pair of ranks flows a stream of envelopes, each followed by its page's bytes. A round carries up to a
 * quota of each stream. Pages may be cut anywhere; envelopes are not. */
enum { ROUND_BYTES = 2 << 20, LEAST_QUOTA = 8 << 10, TINY_QUOTA = 200 };

typedef struct Envelope {
    uint64_t label;
    uint64_t size;
    uint64_t rows;
} Envelope;

typedef struct Peer {
    size_t next_parcel;
    bool envelope_sent;
    size_t bytes_sent;
    Parcel arriving;
    size_t arriving_size;
} Peer;

typedef struct Rounds {
    Runtime *runtime;
    const Exchange *exchange;
    size_t quota;
    Peer *peers;
    uint64_t *send_sizes;
    uint64_t *receive_sizes;
    char *send;
    char *receive;
} Rounds;

static Parcel *next_parcel(const Rounds *rounds, size_t rank) {
    GArray *outbox = rounds->exchange->outboxes[rank];
    size_t next = rounds->peers[rank].next_parcel;
    return rank != comm_rank(rounds->runtime->comm) && next < outbox->len ? &g_array_index(outbox, Parcel, next) : NULL;
}

static void finish_parcel(Rounds *rounds, size_t rank) {
    if (!rounds->exchange->keeps_pages)
        spill_destroy_page(rounds->runtime->spill, next_parcel(rounds, rank)->page);
    Peer *peer = &rounds->peers[rank];
    peer->next_parcel++;
    peer->envelope_sent = false;
    peer->bytes_sent = 0;
}

static bool pack(Rounds *rounds, size_t rank, char *out, Error *error) {
    Peer *peer = &rounds->peers[rank];
    size_t used = 0;
    for (Parcel *parcel; (parcel = next_parcel(rounds, rank)); finish_parcel(rounds, rank)) {
        const Page *page = parcel->page;
        if (!peer->envelope_sent) {
            if (used + sizeof(Envelope) > rounds->quota)
                break;
            memcpy(out + used, &(Envelope){parcel->label, page->size, page->rows}, sizeof(Envelope));
            used += sizeof(Envelope);
            peer->envelope_sent = true;
        }
        size_t size = MIN(page->size - peer->bytes_sent, rounds->quota - used);
        if (!spill_read(rounds->runtime->spill, page, peer->bytes_sent, size, out + used, error))
            return false;
        used += size;
        if ((peer->bytes_sent += size) < page->size)
            break;
    }
    rounds->send_sizes[rank] = used;
    return true;
}

static bool unpack(Rounds *rounds, size_t rank, const char *in, Error *error) {
    Peer *peer = &rounds->peers[rank];
    for (const char *end = in + rounds->receive_sizes[rank]; in < end;) {
        Page *page = peer->arriving.page;
        if (!page) {
            Envelope envelope;
            memcpy(&envelope, in, sizeof envelope);
            in += sizeof envelope;
            if (!(page = spill_create_page(rounds->runtime->spill, envelope.size, error)))
                return false;
            page->pins = 1;
            page->rows = envelope.rows;
            page->source = rank;
            peer->arriving = (Parcel){page, envelope.label};
            peer->arriving_size = envelope.size;
        }
        size_t size = MIN(peer->arriving_size - page->size, (size_t)(end - in));
        memcpy(page->bytes + page->size, in, size);
        in += size;
        if ((page->size += size) == peer->arriving_size) {
            page->pins = 0;
            rounds->exchange->deliver(rounds->exchange->context, peer->arriving);
            peer->arriving.page = NULL;
        }
    }
    return true;
}

static bool run_rounds(Rounds *rounds, bool ok, Error *error) {
    Comm *comm = rounds->runtime->comm;
    for (;;) {
        size_t packed = 0;
        for (size_t rank = 0; ok && rank < comm_size(comm); packed += rounds->send_sizes[rank++])
            ok = pack(rounds, rank, rounds->send + packed, error);
        if (!comm_agree(comm, ok && runtime_continues(rounds->runtime, error), error))
            return false;
        if (!comm_any(comm, packed > 0))
            return true;
        comm_exchange_sizes(comm, rounds->send_sizes, rounds->receive_sizes);
        comm_exchange(comm, rounds->send, rounds->send_sizes, rounds->receive, rounds->receive_sizes);
        const char *in = rounds->receive;
        for (size_t rank = 0; ok && rank < comm_size(comm); in += rounds->receive_sizes[rank++])
            ok = unpack(rounds, rank, in, error);
    }
}

bool exchange_run(Runtime *runtime, const Exchange *exchange, bool ok, Error *error) {
    size_t ranks = comm_size(runtime->comm);
    if (ranks == 1)
        return ok;
    size_t quota = tuning_pick(runtime->tuning, MAX(ROUND_BYTES / ranks, LEAST_QUOTA), TINY_QUOTA);
    Rounds rounds = {runtime,
                     exchange,
                     quota,
                     g_new0(Peer, ranks),
                     g_new0(uint64_t, ranks),
                     .receive_sizes = g_new0(uint64_t, ranks)};
    ok = ok && (rounds.send = memory_allocate(runtime->memory, quota * (ranks - 1), error)) &&
         (rounds.receive = memory_allocate(runtime->memory, quota * (ranks - 1), error));
    ok = run_rounds(&rounds, ok, error);
    for (size_t rank = 0; rank < ranks; rank++) {
        while (next_parcel(&rounds, rank))
            finish_parcel(&rounds, rank);
        spill_destroy_page(runtime->spill, rounds.peers[rank].arriving.page);
    }
    memory_free(rounds.send);
    memory_free(rounds.receive);
    g_free(rounds.peers);
    g_free(rounds.send_sizes);
    g_free(rounds.receive_sizes);
    return ok;
}
