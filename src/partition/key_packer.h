/* Packs keys of any columns into 64-bit words, and back.
 *
 * Each column gives two lanes of integers: its value (for a string or a decimal, its code in a dictionary of the
 * packer's own) and whether it is NULL. A lane takes as many bits as the range seen so far needs, which is none for a
 * column without NULLs. Earlier columns lie in lower bits. The layout is local to the packer. */
#pragma once

#include "column/vector.h"

typedef struct KeyPacker KeyPacker;

KeyPacker *key_packer_create(Memory *memory, const Type *const *types, size_t width);
void key_packer_destroy(KeyPacker *packer);

/* Empties the dictionaries. The layout stays. */
void key_packer_clear(KeyPacker *packer);

/* Bytes taken from the budget. */
size_t key_packer_size(const KeyPacker *packer);

/* The size of a packed key. It is at least one word. */
size_t key_packer_words(const KeyPacker *packer);
size_t key_packer_bits(const KeyPacker *packer);

/* Takes up to BATCH_ROWS keys for the next key_packer_pack(). With `learn`, new strings get codes and
 * `*outgrown` says whether key_packer_widen() must come first; without it, pass NULL. */
bool key_packer_load(KeyPacker *packer, const Vector *keys, size_t rows, bool *outgrown, Error *error);

/* If the key is one string or decimal that has never been NULL: the loaded rows' codes, which number the keys in the
 * order first learned, and in `*count` how many keys that is. Otherwise NULL. */
const uint32_t *key_packer_plain_codes(const KeyPacker *packer, size_t *count);

/* Changes to a layout that holds the loaded keys too. Each lane can widen only 64 times. */
void key_packer_widen(KeyPacker *packer);

/* The bits that a key would take after key_packer_widen(). */
size_t key_packer_widened_bits(const KeyPacker *packer);

/* Rewrites keys from the layout before the last widening. */
void key_packer_repack(const KeyPacker *packer, const uint64_t *old_keys, size_t count, uint64_t *keys);

/* The loaded keys, one after another, valid until the next load. If they were not learned, `*misfits` is NULL or has
 * a non-zero word for each row that the layout cannot hold. */
const uint64_t *key_packer_pack(KeyPacker *packer, const uint64_t **misfits, Error *error);

/* Packed keys, each one word, that show all that the packer has learned: a fresh packer that loads them, in the same
 * order, gets the same ranges and dictionaries. There are key_packer_witness_count() of them. */
size_t key_packer_witness_count(const KeyPacker *packer);
uint64_t key_packer_witness(const KeyPacker *packer, size_t index);

/* Whether equal keys pack alike in both. */
bool key_packer_is_interchangeable(const KeyPacker *a, const KeyPacker *b);

/* Strings come out coded, and last until the packer changes. */
bool key_packer_unpack(const KeyPacker *packer, const uint64_t *keys, size_t count, Vector *columns, Arena *arena,
                       Error *error);
